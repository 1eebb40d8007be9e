#pragma once

#include <span>
#include <vector>

#include "brink/field.hpp"

namespace brink::solver {

/// A field at the centres of a finer grid over the same box. Beside a solid, which holds NaN, it takes the
/// cells of gas alone, so it is NaN only where there are none near.
std::vector<double> interpolated_linearly(const Grid& coarse_grid, std::span<const double> coarse,
                                          const Grid& grid);
/// The same at some of its cells.
std::vector<double> interpolated_linearly(const Grid& coarse_grid, std::span<const double> coarse,
                                          const Grid& grid, std::span<const Index> cells);
/// The coarse cells that this reads, ascending.
std::vector<Index> cells_beneath(const Grid& coarse_grid, const Grid& grid, std::span<const Index> cells);

}  // namespace brink::solver
