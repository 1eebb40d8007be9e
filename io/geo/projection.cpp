#include "io/geo/projection.hpp"

#include <algorithm>
#include <cmath>

#include "io/geo/gdal.hpp"
#include "io/spelling.hpp"
#include "platform/require.hpp"

namespace brink::io {
namespace {

double degrees_beyond(const ReferenceSystem::Area& area, double longitude, double latitude) {
  const double width =
      area.east - area.west + (area.east < area.west ? 360 : 0);  // it may cross the date line
  const double sideways = std::abs(std::remainder(longitude - area.west - width / 2, 360)) - width / 2;
  return std::max({0.0, sideways, area.south - latitude, latitude - area.north});
}

}  // namespace

Projection registered_projection(const std::string& code) {
  // GDAL's own reader of such names would also open files and servers.
  const std::string_view prefix = "epsg:";
  const std::optional<int> number =
      parse_plain<int>(code.substr(lowercase(code).starts_with(prefix) ? prefix.size() : 0));
  if (!number) throw InputError(fmt::format("'{}' is not an EPSG code, such as EPSG:32631", code));
  const GdalErrors quiet;
  const ReferenceSystem system(*number);
  require(system.is_projected() || system.has_degrees(),
          "{} is neither a map projection nor longitude and latitude in degrees", system.name());
  return {.wkt = system.wkt(), .name = system.name(), .in_degrees = system.is_geographic()};
}

std::optional<GlobePlace> place_on_globe(const Projection& projection, double east, double north) {
  const GdalErrors quiet;
  const ReferenceSystem system(projection.wkt);
  const std::optional<std::array<double, 2>> degrees = system.in_degrees({east, north});
  if (!degrees) return {};
  const auto [longitude, latitude] = *degrees;
  return GlobePlace{.longitude = std::remainder(longitude, 360),
                    .latitude = latitude,
                    .degrees_beyond_use = degrees_beyond(system.area_of_use(), longitude, latitude)};
}

bool is_in_metres(const std::string& wkt) {
  if (wkt.empty()) return false;
  const GdalErrors quiet;
  const ReferenceSystem system(wkt);
  return system.is_projected() && system.metres_per_unit() == 1;
}

void require_same_projection(const std::string& first, const std::string& second) {
  if (first.empty() || second.empty() || first == second) return;
  const GdalErrors quiet;
  const ReferenceSystem one(first);
  const ReferenceSystem other(second);
  require(one.agrees_with(other),
          "the job has places in both {} and {}; bring them into one, as gdalwarp does for a raster",
          one.name(), other.name());
}

}  // namespace brink::io
