#include "app/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "platform/describe_duration.hpp"

namespace brink::app {

ProgressDisplay::ProgressDisplay() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressDisplay::show(std::string_view task, double fraction) {
  if (task != task_ || fraction < first_fraction_) {
    task_ = task;
    first_fraction_ = fraction;
    since_task_began_ = {};
  }
  if (fraction <= first_fraction_ || since_shown_.seconds() < (on_terminal_ ? 0.2 : 15)) return;
  since_shown_ = {};

  const std::string left =
      describe_duration(since_task_began_.seconds() * (1 - fraction) / (fraction - first_fraction_));
  if (on_terminal_) {
    constexpr int width = 30;
    const std::string bar(std::clamp(static_cast<int>(fraction * width), 0, width), '#');
    fmt::print(stderr, "\r{} [{:.<{}}] {:3.0f}%, {} left\033[K", task, bar, width, 100 * fraction, left);
    bar_is_drawn_ = true;
  } else {
    fmt::print(stderr, "{}: {:.0f}%, {} left\n", task, 100 * fraction, left);
  }
}

void ProgressDisplay::clear() noexcept {
  if (bar_is_drawn_) std::fputs("\r\033[K", stderr);
  bar_is_drawn_ = false;
}

}  // namespace brink::app
