#pragma once

#include "brink/field.hpp"

namespace brink::solver {

/// By how much the numbers of a block's cells differ between neighbours along an axis.
inline Index stride_along(const Block& block, int axis) {
  return (axis > 0 ? block.cells[0] : 1) * (axis > 1 ? block.cells[1] : 1);
}

}  // namespace brink::solver
