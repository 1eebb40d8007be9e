#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "brink/job.hpp"

namespace brink::python {

/// One call's options. It also holds the call's news until Python's own thread asks for them, so that the job
/// never needs the interpreter's lock.
class Call final : public Observer {
 public:
  Call(const std::string& device, int threads, std::optional<int> communicator,
       std::optional<std::filesystem::path> folder)
      : options_{.threads = threads, .observer = this, .cpu_helps = device == "both"},
        folder_(std::move(folder)) {
    if (device != "auto" && device != "cpu" && device != "gpu" && device != "both")
      throw InputError("device must be 'auto', 'cpu', 'gpu' or 'both', not '" + device + "'");
    if (device != "auto") options_.device = device == "cpu" ? Device::cpu : Device::gpu;
    if (communicator) options_.ranks = Communicator::from_handle(*communicator);
  }

  [[nodiscard]] const JobOptions& options() const { return options_; }

  /// Does the job, and saves it as the program would if there is a folder.
  template <class Work>
  JobResult carry_out(const Work& work) {
    if (!folder_) return work(options_);
    ResultFolder folder(*folder_, this);
    JobOptions with_folder = options_;
    with_folder.folder = &folder;
    JobResult result = work(with_folder);
    folder.save(result);
    return result;
  }

  void on_progress(std::string_view task, double fraction) override {
    const std::scoped_lock lock(mutex_);
    progress_ = {std::string(task), fraction};
  }
  void on_note(const std::string& message) override {
    const std::scoped_lock lock(mutex_);
    notes_.push_back(message);
  }
  void on_warning(const std::string& message) override {
    const std::scoped_lock lock(mutex_);
    warnings_.push_back(message);
  }
  bool should_stop() override { return stops_; }

  // Any thread may call these.
  void stop() { stops_ = true; }
  std::pair<std::string, double> progress() {
    const std::scoped_lock lock(mutex_);
    return progress_;
  }
  std::vector<std::string> take_notes() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(notes_, {});
  }
  std::vector<std::string> take_warnings() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(warnings_, {});
  }

 private:
  JobOptions options_;
  std::optional<std::filesystem::path> folder_;
  std::atomic<bool> stops_ = false;
  std::mutex mutex_;
  std::pair<std::string, double> progress_;
  std::vector<std::string> notes_;
  std::vector<std::string> warnings_;
};

}  // namespace brink::python
