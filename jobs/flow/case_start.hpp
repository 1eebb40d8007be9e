// What comes between reading a case and solving it.
#pragma once

#include "brink/solver.hpp"
#include "io/config/job_reader.hpp"
#include "jobs/flow/restart.hpp"

namespace brink::jobs {

/// Starts the case's simulation, pointing any complaint at the line that caused it.
Simulation start_simulation(io::JobReader& job, const Problem& problem, const Execution& execution,
                            const Restart* restart = nullptr);

}  // namespace brink::jobs
