// Bodies with upright walls: buildings, and the ground below a surface.
#pragma once

#include <optional>

#include "brink/solids.hpp"
#include "platform/polygon.hpp"

namespace brink::geometry {

/// Adds a closed prism that faces outwards. The polygon must not cross itself.
void add_prism(const Polygon& polygon, double base, double top, std::vector<Triangle>& triangles);

/// All that lies below any of the triangles, down to `bottom`. They may face either way and overlap.
std::shared_ptr<const Shape> terrain_shape(std::vector<Triangle> surface, double bottom);

// Of a bounded shape's surface on the upright line through a place, if the line meets it.
std::optional<double> highest_surface(const Shape& shape, const MapPoint& place);
std::optional<double> lowest_surface(const Shape& shape, const MapPoint& place);

}  // namespace brink::geometry
