#pragma once

#include "solver/bursts/first_front.hpp"
#include "solver/loads/memories.hpp"

namespace brink::solver {

/// Adds a radial run to this rank's state, at step 0. The grid gains exactly the burst's mass and energy.
void map_burst(const Burst& burst, const Surroundings& around, const RadialRun& run, const Domain& domain,
               Numbers state);

/// The same for its memories.
void map_memories(const FirstFront& front, const Surroundings& around, const Domain& domain,
                  const Memories& memories);

}  // namespace brink::solver
