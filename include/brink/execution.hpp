#pragma once

#include <functional>
#include <string_view>

namespace brink {

enum class Device { cpu, gpu };

/// Whether this build has CUDA code and this machine a GPU to run it on.
bool gpu_available();

/// Where a computation runs and whom it tells. The CPU path uses OpenMP's thread count.
struct Execution {
  Device device = Device::cpu;
  /// Called with the name of the current task and the fraction done, by one thread at a time.
  std::function<void(std::string_view task, double fraction)> on_progress;

  void report(std::string_view task, double fraction) const {
    if (on_progress) on_progress(task, fraction);
  }
};

}  // namespace brink
