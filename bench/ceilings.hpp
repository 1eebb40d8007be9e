#pragma once

#include "bench/bench.hpp"

namespace brink::bench {

/// What a device does in a second at best.
struct Ceilings {
  double bytes;  ///< read and written by a copy
  /// Fused multiply-adds on a GPU. On the CPU, which Brink keeps from fusing, either half counts.
  double fp64_operations;
  double fp32_operations;
};

Ceilings measure_ceilings(const Settings& settings);

}  // namespace brink::bench
