#pragma once

#include "brink/regions.hpp"
#include "io/config/job_reader.hpp"

namespace brink::jobs {

/// Reads all of a problem but its data, which it lacks if they are faulty, and a trend that is a list. It
/// then reports the job's problems. An exact field has no covariance.
void read_model(io::JobReader& job, Coordinates usual, bool is_exact, RegionsProblem& problem);

}  // namespace brink::jobs
