#pragma once

#include "brink/solver.hpp"
#include "io/config/entry.hpp"

namespace brink::jobs {

/// Sets the initial state and its time from `initial.file`. The gas, the grid, its geometry and the ambient
/// state must have been read.
void read_stored_start(const io::Entry& initial, Problem& problem);

}  // namespace brink::jobs
