// What comes between reading a case and solving it.
#pragma once

#include "brink/solver/simulation.hpp"
#include "io/config/job_reader.hpp"
#include "jobs/flow/restart.hpp"

namespace brink::jobs {

/// What to blame for a faulty value of a boundary or a source.
io::Entry entry_of_values_in_time(io::JobReader& job, const Problem& problem);

/// Starts the case's simulation, pointing any complaint at the line that caused it.
Simulation start_simulation(io::JobReader& job, const Problem& problem, const Execution& execution,
                            const Restart* restart = nullptr);

}  // namespace brink::jobs
