#include "app/terminal.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "app/signals.hpp"

namespace brink::app {

void Terminal::on_progress(std::string_view task, double fraction) {
  if (shows_progress_) progress_.show(task, fraction);
}

void Terminal::on_note(const std::string& message) {
  print(message + '\n');
}

void Terminal::on_warning(const std::string& message) {
  if (!speaks_) return;
  progress_.clear();
  fmt::print(stderr, "brink: warning: {}\n", message);
}

bool Terminal::should_stop() {
  return stop_signal() != 0;
}

void Terminal::print(const std::string& text) {
  if (!speaks_) return;
  progress_.clear();
  fmt::print("{}", text);
  std::fflush(stdout);
}

}  // namespace brink::app
