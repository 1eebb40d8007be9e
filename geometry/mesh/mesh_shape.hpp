#pragma once

#include "brink/solids.hpp"

namespace brink::geometry {

/// Like mesh_shape, for triangles that are known to close their bodies and to face outwards.
std::shared_ptr<const Shape> closed_mesh_shape(std::vector<Triangle> triangles);

}  // namespace brink::geometry
