#pragma once

#include <string>

#include "app/progress.hpp"
#include "brink/observers.hpp"

namespace brink::app {

/// Shows a job to the user: results on standard output, and progress and warnings on standard error. It asks
/// the job to stop once a signal has been caught.
class Terminal final : public Observer {
 public:
  /// Only one rank should speak.
  Terminal(bool speaks, bool shows_progress) : speaks_(speaks), shows_progress_(speaks && shows_progress) {}

  void on_progress(std::string_view task, double fraction) override;
  void on_note(const std::string& message) override;
  void on_warning(const std::string& message) override;
  bool should_stop() override;

  void print(const std::string& text);

 private:
  bool speaks_;
  bool shows_progress_;
  ProgressDisplay progress_;
};

}  // namespace brink::app
