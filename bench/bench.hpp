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
/// The loads on two sites at several resolutions, and their ranges, against a finer grid's.
Results peaks(const Settings& settings);
/// A study's Sobol indices, chances and quantiles, against those of functions that are known.
Results statistics(const Settings& settings);
/// Whether a GPU's FP32 and FP64 units work at the same time. Throws InputError on the CPU.
Results overlap(const Settings& settings);
/// The workloads of Gramacy, Niemi and Weiss; on one CPU core, also their own scoring of candidates.
Results emulation(const Settings& settings);
/// What the CPU's help gains a GPU there. Throws InputError on the CPU.
Results shared_emulation(const Settings& settings);
/// Mixed-precision Cholesky and TRMM, against the libraries' own routines.
Results tiles(const Settings& settings);
/// The problems of Zhang and others.
Results regions(const Settings& settings);
/// Their four-node problem with every site simulated, which needs about 70 GB.
Results largest_regions(const Settings& settings);
/// Whole steps on 1, 2, 4 ... of the ranks. Collective; the root has the figures.
Results scaling(const Settings& settings);
/// Likewise for the tiles.
Results tile_scaling(const Settings& settings);

/// 1, 2, 4 ... and then the number itself.
inline std::vector<int> doubling_up_to(int last) {
  std::vector<int> counts;
  for (int count = 1; count < last; count *= 2) counts.push_back(count);
  counts.push_back(last);
  return counts;
}

}  // namespace brink::bench
