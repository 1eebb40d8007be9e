// The blocks of a case file that describe the flow: `ambient`, `boundaries`, `initial` and `exact`.
#pragma once

#include <array>
#include <map>

#include "brink/solver/problem.hpp"
#include "io/config/job_reader.hpp"

namespace brink::jobs {

std::optional<StateFunction> read_ambient(const io::Entry& entry, const Problem& problem);

/// The grid and its geometry must have been read.
std::array<std::array<Boundary, 2>, 3> read_boundaries(const io::Entry& entry, const Problem& problem);

/// Sets the deposit, and the initial state unless that is a file's. The grid must have been read.
void read_initial(const io::Entry& entry, const io::Entry& ambient, Problem& problem);

std::map<Quantity, FieldFunction> read_exact(const io::Entry& entry, const io::Entry& initial,
                                             const Problem& problem);

}  // namespace brink::jobs
