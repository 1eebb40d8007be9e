#pragma once

#include "brink/field.hpp"

namespace brink::solver {

/// A whole field at the centres of a block of a coarser grid over the same box, through that many points
/// along each axis. No polynomial crosses a solid, which holds NaN, and a centre that touches one gets NaN.
Field interpolated_by_polynomials(Field whole, const Grid& grid, const Block& block, int points);

}  // namespace brink::solver
