// The blocks of a case file that describe the flow: `boundaries`, `initial` and `exact`.
#pragma once

#include <array>
#include <map>

#include "brink/solver.hpp"
#include "io/config/job_reader.hpp"

namespace brink::jobs {

std::array<std::array<Boundary, 2>, 3> read_boundaries(const io::Entry& entry, int dimensions);

/// Sets the initial state and the deposit. The grid must have been read.
void read_initial(const io::Entry& entry, Problem& problem);

std::map<Quantity, FieldFunction> read_exact(const io::Entry& entry, const io::Entry& initial,
                                             const Problem& problem);

}  // namespace brink::jobs
