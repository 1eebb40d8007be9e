#pragma once

#include "bench/bench.hpp"

namespace brink::bench {

/// What a device does in a second at best.
struct Ceilings {
  double bytes;            ///< read and written by a copy
  double fp64_operations;  ///< fused multiply-adds on a GPU; on the CPU, which Brink keeps from fusing,
                           ///< either half
};

Ceilings measure_ceilings(const Settings& settings);

}  // namespace brink::bench
