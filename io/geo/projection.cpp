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

void require_self_contained(const std::string& text) {
  require(text.find("PARAMETERFILE[") == std::string::npos && text.find("grids=") == text.find("grids=@null"),
          "its crs refers to another file; give it one that has an EPSG code");
}

[[noreturn]] void refuse_both(const ReferenceSystem& one, const ReferenceSystem& other) {
  const auto name_of = [&](const ReferenceSystem& system) {
    return one.metres_per_unit() == other.metres_per_unit()
               ? system.name()
               : fmt::format("{} (in units of {:g} m)", system.name(), system.metres_per_unit());
  };
  throw InputError(
      fmt::format("the job has places in both {} and {}; bring them into one, as gdalwarp does for a raster",
                  name_of(one), name_of(other)));
}

}  // namespace

Projection registered_projection(const std::string& code) {
  // GDAL's own reader of such names would also open files and servers.
  const std::string_view prefix = "epsg:";
  const std::optional<int> number =
      parse_plain<int>(code.substr(lowercase(code).starts_with(prefix) ? prefix.size() : 0));
  if (!number) throw InputError(fmt::format("'{}' is not an EPSG code, such as EPSG:32631", code));
  const GdalScope quiet;
  const ReferenceSystem system(*number);
  require(system.is_projected() || system.has_degrees(),
          "{} is neither a map projection nor longitude and latitude in degrees", system.name());
  return {.wkt = system.wkt(), .name = system.name(), .in_degrees = system.is_geographic()};
}

std::optional<GlobePlace> place_on_globe(const Projection& projection, double east, double north) {
  const GdalScope quiet;
  const ReferenceSystem system(projection.wkt);
  const MapPoint degrees = system.in_degrees({{east, north}}).front();
  if (!all_finite(degrees)) return {};
  const auto [longitude, latitude] = degrees;
  return GlobePlace{.longitude = std::remainder(longitude, 360),
                    .latitude = latitude,
                    .degrees_beyond_use = degrees_beyond(system.area_of_use(), longitude, latitude)};
}

bool is_in_metres(const std::string& wkt) {
  if (wkt.empty()) return false;
  const GdalScope quiet;
  const ReferenceSystem system(wkt);
  return system.is_projected() && system.metres_per_unit() == 1;
}

void require_same_projection(const std::string& first, const std::string& second) {
  if (first.empty() || second.empty() || first == second) return;
  const GdalScope quiet;
  const ReferenceSystem one(first);
  const ReferenceSystem other(second);
  if (!one.agrees_with(other)) refuse_both(one, other);
}

std::string map_projection(const std::string& text, std::optional<double> metres_per_unit) {
  require_self_contained(text);
  const GdalScope quiet;
  const ReferenceSystem system(text);
  if (!system.is_projected()) return {};
  if (metres_per_unit && std::abs(*metres_per_unit / system.metres_per_unit() - 1) > 1e-5)
    gdal().set_linear_unit(system.handle(), "the axes' unit", *metres_per_unit);
  return system.wkt();
}

void ProjectedPlaces::require_alike_in(const std::string& other) const {
  if (wkt.empty() || other.empty() || wkt == other) return;
  const Reprojection reprojection(wkt, other);
  Ring places = extent.corners();
  places.push_back(extent.middle());
  // A corner may lie off the globe.
  std::erase_if(places, [&](const MapPoint& place) { return !all_finite(reprojection.of(place)); });
  const auto stays = [&](const MapPoint& place) {
    const MapPoint moved = reprojection.of(place);
    return std::hypot(moved[0] - place[0], moved[1] - place[1]) <= spacing / 2;
  };
  if (!places.empty() && std::ranges::all_of(places, stays)) return;
  const GdalScope quiet;
  refuse_both(ReferenceSystem(wkt), ReferenceSystem(other));
}

SystemKind kind_of_system(const std::string& wkt) {
  if (wkt.empty()) return SystemKind::unknown;
  const GdalScope quiet;
  const ReferenceSystem system(wkt);
  if (lowercase(system.name()).starts_with("undefined")) return SystemKind::unknown;  // a GeoPackage's "none"
  if (system.is_geographic()) return SystemKind::degrees;
  return system.is_projected() ? SystemKind::projected : SystemKind::unknown;
}

std::string world_degrees() {
  static const std::string wkt = registered_projection("EPSG:4326").wkt;
  return wkt;
}

std::string local_plane(const MapPoint& origin) {
  const GdalScope quiet;
  return ReferenceSystem(origin[0], origin[1]).wkt();
}

double metres_per_unit_at(const std::string& wkt, const MapPoint& place) {
  const GdalScope quiet;
  const MapPoint degrees = Reprojection(wkt, world_degrees()).of(place);
  if (!all_finite(degrees)) return ReferenceSystem(wkt).metres_per_unit();
  Ring steps{place, {place[0] + 1, place[1]}, {place[0], place[1] + 1}};
  Reprojection(wkt, local_plane(degrees)).apply(steps);
  const auto length = [&](int n) { return std::hypot(steps[n][0] - steps[0][0], steps[n][1] - steps[0][1]); };
  return std::abs(length(1) - 1) > std::abs(length(2) - 1) ? length(1) : length(2);
}

Reprojection::Reprojection(const std::string& from, const std::string& to) {
  if (from == to) return;
  const GdalScope quiet;
  const ReferenceSystem source(from);
  const ReferenceSystem target(to);
  require_self_contained(source.wkt() + target.wkt());
  conversion_ = {gdal().new_conversion(source.handle(), target.handle()), gdal().destroy_conversion};
  require(conversion_ != nullptr, "GDAL knows no way from {} to {}: {}", source.name(), target.name(),
          GdalScope::message());
}

void Reprojection::apply(std::span<MapPoint> places) const {
  if (!conversion_) return;
  const GdalScope quiet;
  for (MapPoint& place : places) {
    if (gdal().convert(conversion_.get(), 1, place.data(), &place[1], nullptr) == 0)
      place = {HUGE_VAL, HUGE_VAL};
  }
}

MapPoint Reprojection::of(MapPoint place) const {
  apply({&place, 1});
  return place;
}

}  // namespace brink::io
