#pragma once

#include <functional>
#include <string_view>

#include "brink/communicator.hpp"

namespace brink {

enum class Device { cpu, gpu };

/// Whether this build has CUDA code and this machine a GPU to run it on.
bool gpu_available();

/// Deals a machine's GPUs out to its ranks in turn. It holds for all of this process's later work.
void choose_gpu(const Communicator& ranks);

/// Where a computation runs and whom it tells. The CPU path uses OpenMP's thread count.
struct Execution {
  Device device = Device::cpu;
  /// Called with the name of the current task and the fraction done, by one thread at a time. To end
  /// any computation but a Simulation on all ranks, it may throw, as with Cancelled.
  std::function<void(std::string_view task, double fraction)> on_progress;
  /// The ranks that share the work. All must make the same calls, and each gets the whole result; only a
  /// Simulation keeps its fields in parts.
  Communicator ranks;
  /// A Simulation asks this between steps, and pauses on all ranks once it is true on any.
  std::function<bool()> should_pause;
  /// On a GPU, the local GP also gives the CPU's threads a share of its sites.
  bool cpu_helps = false;

  void report(std::string_view task, double fraction) const {
    if (on_progress) on_progress(task, fraction);
  }
  /// The same, at a point that all ranks reach. If any of them throws, all do. Collective.
  void report_together(std::string_view task, double fraction) const {
    ranks.together([&] { report(task, fraction); });
  }
};

}  // namespace brink
