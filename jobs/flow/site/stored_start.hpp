#pragma once

#include "brink/solver/problem.hpp"
#include "io/config/job_reader.hpp"

namespace brink::jobs {

/// Sets the initial state and its time from `initial.file`. The gas, the grid, its geometry, its sides, the
/// solids and the ambient state must have been read. Fails if the stored flow would lie across a wall that it
/// never met.
void read_stored_start(io::JobReader& job, Problem& problem);

}  // namespace brink::jobs
