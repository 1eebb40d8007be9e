#pragma once

#include <string>
#include <string_view>

#include "platform/stopwatch.hpp"

namespace brink::app {

/// Progress on standard error: a bar on a terminal, and an occasional line anywhere else.
class ProgressDisplay {
 public:
  ProgressDisplay();
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay() { clear(); }

  void show(std::string_view task, double fraction);
  /// Removes the bar, to make way for other output.
  void clear() noexcept;

 private:
  bool on_terminal_;
  bool bar_is_drawn_ = false;
  std::string task_;
  double first_fraction_ = 0;
  Stopwatch since_task_began_;
  Stopwatch since_shown_;
};

}  // namespace brink::app
