// Orders without an exact solution, from the differences between successive grids.
#pragma once

#include <span>
#include <vector>

#include "brink/solver/accuracy.hpp"
#include "brink/tree.hpp"

namespace brink::jobs {

/// Of a field from one on a finer grid, interpolated through that many points along each axis. Cells that are
/// not gas on both grids are left out. Collective.
ErrorNorms difference_from(Field coarse, const Field& fine, int points, const Communicator& ranks);

/// The order p at which errors of C/cellsᵖ on three grids have these two differences. NaN if either is zero.
double order_of_differences(std::span<const Index> cells, double first, double second);

/// From each grid's numbers of each probe, their `values`, and their `order` and `extrapolated` limit by
/// Richardson's method on the last three grids. The limit is null unless they change one way, at an order of
/// at least a half.
Tree extrapolate_probes(std::span<const Index> cells, const std::vector<Tree>& on_each_grid);

}  // namespace brink::jobs
