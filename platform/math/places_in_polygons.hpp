#pragma once

#include <span>
#include <vector>

#include "platform/polygon.hpp"

namespace brink {

/// Whether each place lies in any of the polygons, which must each be valid but may overlap. An edge costs
/// only as much as the places that are level with it.
std::vector<bool> places_in_polygons(std::span<const MapPoint> places, const Polygons& polygons);

}  // namespace brink
