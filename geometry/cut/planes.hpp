#pragma once

#include <vector>

#include "geometry/convex_face.hpp"

namespace brink::geometry {

inline constexpr int most_cuts = 6;

/// The few cuts that stand for some planes within a cell. They are in the cell's own coordinates, in which it
/// spans −½ to ½ along each axis. Planes that bend a little or all but coincide make one cut.
std::vector<Cut> cuts_for(std::span<const Plane> planes, const Point& centre, const Point& spacing,
                          int dimensions);

}  // namespace brink::geometry
