// What a case may do, but probably does not mean to.
#pragma once

#include "brink/solver/simulation.hpp"
#include "io/spelling.hpp"
#include "io/warn.hpp"

namespace brink::jobs {

void warn_of_scheme(const Problem& problem, const Warn& warn);

/// Of a deposit or an initial feature that is too small for the grid.
void warn_of_small_features(const Problem& problem, const Warn& warn);

/// Of a burst that came onto the grid while it was only a few cells wide.
void warn_of_coarse_bursts(const Problem& problem, const std::vector<Handover>& handovers, const Warn& warn);

/// Of cells so coarse that the loads are mostly inferred.
void warn_of_low_resolution(const Problem& problem, const Warn& warn);

/// Of those probes and solids, if there are any, in a run that ended at that time.
void warn_of_rising_loads(const io::Words& names, const Problem& problem, double time, const Warn& warn);

std::string later_end_advice(const Problem& problem);

/// The simulation must be at its start. Collective.
void warn_if_nothing_can_happen(const Problem& problem, const Simulation& simulation, const Warn& warn);

}  // namespace brink::jobs
