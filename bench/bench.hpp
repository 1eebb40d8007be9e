// Benchmarks. Each measures on the given device, and returns tables for the caller to show.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "brink/execution.hpp"

namespace brink::bench {

using Cell = std::variant<std::string, Index, double>;

struct Result {
  std::string name;
  std::string caption;
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows;
};

struct Settings {
  Execution execution;
  bool quick = false;  ///< Sizes too small to mean much, which show that everything runs.
};

using Results = std::vector<Result>;

/// The reconstruction alone, by order and placement.
Results weno(const Settings& settings);
/// Whole steps, against the device's ceilings.
Results step(const Settings& settings);
/// Whether a GPU's FP32 and FP64 units work at the same time. Throws InputError on the CPU.
Results overlap(const Settings& settings);
/// The workloads of Gramacy, Niemi and Weiss; on one CPU core, also their own scoring of candidates.
Results emulation(const Settings& settings);
/// Whole steps on 1, 2, 4 ... of the ranks. Collective; the root has the figures.
Results scaling(const Settings& settings);

}  // namespace brink::bench
