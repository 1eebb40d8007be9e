#pragma once

#include "solver/bursts/radial_run.hpp"
#include "solver/memories.hpp"

namespace brink::solver {

/// Adds a radial run to this rank's state and memories, at step 0. The grid gains exactly the burst's mass
/// and energy.
void map_burst(const Burst& burst, const Surroundings& around, const RadialRun& run, const Domain& domain,
               const Memories& memories, double* state);

}  // namespace brink::solver
