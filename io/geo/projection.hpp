// Coordinate reference systems, as well-known text. An empty one is unknown, and any other needs GDAL.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "platform/polygon.hpp"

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

/// From well-known text or PROJ's, in another unit of length if one is given. Empty unless it is a map
/// projection. Throws if it cannot be read.
std::string map_projection(const std::string& text, std::optional<double> metres_per_unit);

/// Where a field lies whose file need not name its datum, so that only the places can be compared.
struct ProjectedPlaces {
  std::string wkt;
  Extent extent;
  double spacing = 0;

  /// Throws InputError if both are known, and the same places have other coordinates in that system.
  void require_alike_in(const std::string& other) const;
};

enum class SystemKind { unknown, degrees, projected };

SystemKind kind_of_system(const std::string& wkt);

/// Longitude and latitude on WGS84.
std::string world_degrees();

/// Metres east and north of a longitude and latitude on WGS84. Lengths are true to 1e-6 within 9 km of it.
std::string local_plane(const MapPoint& origin);

/// Of a projected system, the true length of a unit at that place, in the direction where it is furthest from
/// a metre.
double metres_per_unit_at(const std::string& wkt, const MapPoint& place);

/// Takes places from one system to another, or leaves them as they are if the two are the same text.
class Reprojection {
 public:
  /// Throws InputError if there is no way between them.
  Reprojection(const std::string& from, const std::string& to);

  /// A place that the new system lacks becomes infinite.
  void apply(std::span<MapPoint> places) const;
  [[nodiscard]] MapPoint of(MapPoint place) const;

 private:
  std::shared_ptr<void> conversion_;
};

}  // namespace brink::io
