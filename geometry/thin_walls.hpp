// Surfaces that pass between two cell centres without holding either.
#pragma once

#include <optional>

#include "geometry/lattice.hpp"

namespace brink::geometry {

/// False for a sphere that holds a centre, which the cells inside it describe well enough.
bool may_be_thin(const Lattice& lattice, const Shape& shape);

/// Which of a cell and its upper neighbour, both outside the shape, is drawn for a wall between them.
std::optional<Index3> cell_to_seal(const Lattice& lattice, const Shape& shape, const Index3& cell, int axis);

}  // namespace brink::geometry
