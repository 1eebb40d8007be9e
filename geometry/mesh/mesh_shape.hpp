#pragma once

#include "geometry/mesh/facet_tree.hpp"

namespace brink::geometry {

/// Throws InputError if they are too many, are not finite or have no area.
void require_usable(const std::vector<Triangle>& triangles);

/// Like mesh_shape, for triangles that are known to close their bodies and to face outwards, and any thin
/// walls.
std::shared_ptr<const Shape> closed_mesh_shape(std::vector<Triangle> triangles,
                                               std::span<const Triangle> sheets = {});

/// Of a shape from either function.
std::span<const Facet> facets_of(const Shape& mesh);

}  // namespace brink::geometry
