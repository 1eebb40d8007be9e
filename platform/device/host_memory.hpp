#pragma once

#include <filesystem>
#include <vector>

namespace brink {

/// The bytes that can still be allocated, by each kind of limit. One that is not set is infinite.
struct HostMemory {
  double machine = 0;
  double control_group = 0;  ///< which Slurm and containers set, for all processes of a job together
  double process = 0;        ///< which ulimit sets

  /// The root holds proc/ and sys/.
  static HostMemory now(const std::filesystem::path& root = "/");
};

/// All threads ask for its pages, which takes one alone many times as long as filling them.
std::vector<double> many_zeros(std::size_t count);

}  // namespace brink
