// What comes between reading a case and solving it.
#pragma once

#include <string>
#include <vector>

#include "app/restart.hpp"
#include "brink/solver.hpp"
#include "io/job.hpp"

namespace brink::app {

/// What is allowed, but deserves a warning.
std::vector<std::string> cautions(const Problem& problem);

/// Starts the case's simulation, pointing any complaint at the line that caused it.
Simulation start_simulation(io::Job& job, const Problem& problem, const Execution& execution,
                            const Restart* restart = nullptr);

}  // namespace brink::app
