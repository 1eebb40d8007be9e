#pragma once

#include "brink/solver/problem.hpp"
#include "io/config/entry.hpp"

namespace brink::jobs {

inline constexpr double most_cells = 1e13;

double longest_side(const Grid& grid);

/// The same box, with the fewest cells that are no wider than that. There must not be too many.
Grid with_spacing(Grid grid, double spacing);
double cell_count(const Grid& grid, double spacing);

/// Whether it says how many cells there are.
bool gives_cells(const io::Entry& entry);

/// If it does not, the cells are stand-ins, on which the rest of the case can be read.
Grid read_case_grid(const io::Entry& entry);

Geometry read_geometry(const io::Entry& entry, const Grid& grid);

}  // namespace brink::jobs
