// The outlines of buildings, as GeoJSON holds them.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "brink/solids.hpp"
#include "io/files.hpp"
#include "io/spelling.hpp"

namespace brink::io {

using MapPoint = std::array<double, 2>;
/// Its last corner joins its first.
using Ring = std::vector<MapPoint>;

struct Footprint {
  std::vector<Ring> rings;  ///< the outline, and then any holes
  double height = 0;
};

struct Footprints {
  std::vector<Footprint> polygons;
  std::string crs;  ///< as the file names it, if it does
  Words warnings;
};

inline constexpr double largest_geojson_bytes = 2e8;

/// Heights come from the property if one is named, and are otherwise 0. Throws InputError, naming the file.
Footprints read_geojson(const Path& path, const std::optional<std::string>& height_property);

/// The south-west and north-east corners.
std::array<MapPoint, 2> extent_of(const std::vector<Footprint>& polygons);

/// Metres east and north in the plane that touches the WGS84 ellipsoid at the origin. Both are in degrees of
/// longitude and latitude.
MapPoint in_tangent_plane(const MapPoint& place, const MapPoint& origin);

/// Adds a closed prism from `base` up to the polygon's height, facing outwards.
void extrude(const Footprint& polygon, double base, std::vector<Triangle>& triangles);

}  // namespace brink::io
