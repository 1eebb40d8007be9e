// Questions about a whole grid, which stop at the first cell that answers them.
#pragma once

#include <span>

#include "brink/field.hpp"
#include "brink/solid.hpp"

namespace brink::geometry {

/// Whether the solid would take a cell if it were alone.
bool takes_a_cell(const Grid& grid, const Solid& solid);

bool leave_some_gas(const Grid& grid, std::span<const Solid> solids);

}  // namespace brink::geometry
