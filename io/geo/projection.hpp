// Coordinate reference systems, as well-known text. An empty one is unknown, and any other needs GDAL.
#pragma once

#include <optional>
#include <string>

namespace brink::io {

struct Projection {
  std::string wkt;
  std::string name;
  bool in_degrees = false;
};

/// From a code such as "EPSG:32631". Throws InputError unless it is a map's, or longitude and latitude in
/// degrees.
Projection registered_projection(const std::string& code);

struct GlobePlace {
  double longitude = 0;
  double latitude = 0;
  double degrees_beyond_use = 0;  ///< from the area that the projection is meant for
};

/// Empty if the projection has no such point.
std::optional<GlobePlace> place_on_globe(const Projection& projection, double east, double north);

bool is_in_metres(const std::string& wkt);

/// Throws InputError if both are known, and differ.
void require_same_projection(const std::string& first, const std::string& second);

}  // namespace brink::io
