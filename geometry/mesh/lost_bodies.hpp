// The parts of a solid that are too small for a grid.
#pragma once

#include <functional>

#include "geometry/vectors.hpp"

namespace brink::geometry {

/// Whether a part of `whole` lies mostly within the grid and takes no cell. Its own shape is made only if
/// there is doubt.
bool is_lost(const Grid& grid, const Shape& whole, const Bounds& part,
             const std::function<std::shared_ptr<const Shape>()>& shape_of_part);

/// The bounds of the closed pieces of a mesh_shape that are lost, from the longest down.
std::vector<Bounds> lost_pieces(const Grid& grid, const Shape& mesh);

}  // namespace brink::geometry
