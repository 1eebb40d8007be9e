#pragma once

#include <vector>

#include "brink/emulator.hpp"

namespace brink::bench {

/// ALC designs as Gramacy, Niemi and Weiss compute them, on one thread: each candidate at each step costs a
/// product with K⁻¹, which the partitioned inverse keeps up to date. The settings are resolved, with one
/// theta.
std::vector<Index> baseline_designs(const Table& inputs, const Table& sites,
                                    const EmulatorSettings& settings);

}  // namespace brink::bench
