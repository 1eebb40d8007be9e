#include "jobs/flow/site/solid_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <list>
#include <mutex>

#include "geometry/mesh/mesh_shape.hpp"
#include "io/mesh/footprints.hpp"
#include "io/mesh/mesh.hpp"
#include "jobs/shared_blocks.hpp"
#include "platform/require.hpp"

namespace brink::jobs {
namespace {

enum class SolidFormat { stl, obj, geojson };

/// All that a shape depends on.
struct ShapeRecipe {
  io::Path path;
  std::uintmax_t bytes = 0;
  std::filesystem::file_time_type modified;
  SolidFormat format = SolidFormat::stl;
  double scale = 1;
  Point offset{};
  bool is_flat = false;
  double height = 0;
  std::optional<std::string> height_property;
  std::optional<bool> is_lonlat;
  std::optional<io::MapPoint> origin;

  bool operator==(const ShapeRecipe&) const = default;
};

struct MadeShape {
  std::shared_ptr<const Shape> shape;
  Index triangles = 0;
  std::optional<io::MapPoint> origin;  ///< if it was in degrees
  io::Words warnings;
};

bool names_degrees(const std::string& crs) {
  // WGS84, ETRS89, NAD83, GDA94, GDA2020, JGD2011 and CGCS2000, whose ellipsoids agree to a millimetre.
  return std::ranges::any_of(
      io::Words{"CRS84", ":4326", "/4326", ":4979", ":4258", ":4269", ":4283", ":7844", ":6668", ":4490"},
      [&](const std::string& code) { return crs.ends_with(code); });
}

bool is_in_degrees(const io::Footprints& map, const ShapeRecipe& recipe) {
  const auto [south_west, north_east] = io::extent_of(map.polygons);
  const bool may_be =
      south_west[0] >= -180 && north_east[0] <= 360 && south_west[1] >= -90 && north_east[1] <= 90;
  if (recipe.is_lonlat) {
    require(may_be || !*recipe.is_lonlat, "its coordinates cannot be longitudes and latitudes");
    return *recipe.is_lonlat;
  }
  if (!may_be) return false;
  const double span = std::max(north_east[0] - south_west[0], north_east[1] - south_west[1]);
  if (!map.crs.empty() && !names_degrees(map.crs)) {
    require(span > 0.5,
            "its crs, {:.80}, is not known to be in degrees, but its coordinates look so; "
            "give 'coordinates: lonlat' or 'coordinates: cartesian'",
            map.crs);
    return false;
  }
  require(span <= 0.5,
          "as degrees, its footprints would span {:.0f} km; give 'coordinates: cartesian' if they "
          "are in metres, and 'coordinates: lonlat' if not",
          111 * span);
  return true;
}

std::vector<Triangle> extruded_map(io::Footprints map, const ShapeRecipe& recipe, MadeShape& made) {
  made.warnings = map.warnings;
  if (is_in_degrees(map, recipe)) made.origin = recipe.origin.value_or(io::extent_of(map.polygons)[0]);
  require(made.origin || !recipe.origin,
          "its coordinates are not degrees, so 'origin' does not apply; 'offset' moves it");
  if (!made.origin && (map.crs.ends_with(":3857") || map.crs.ends_with(":900913"))) {
    made.warnings.push_back(
        fmt::format("{}: Web Mercator stretches lengths by 1/cos(latitude); export the map in "
                    "longitude and latitude",
                    recipe.path.string()));
  }
  std::vector<Triangle> triangles;
  for (io::Footprint& polygon : map.polygons) {
    for (io::Ring& ring : polygon.rings) {
      for (io::MapPoint& place : ring)
        place = made.origin ? io::in_tangent_plane(place, *made.origin) : place;
    }
    if (!recipe.height_property) polygon.height = recipe.height;
    io::extrude(polygon, recipe.is_flat ? -polygon.height : 0, triangles);
  }
  return triangles;
}

MadeShape make_shape(const ShapeRecipe& recipe) {
  const bool is_map = recipe.format == SolidFormat::geojson;
  io::Footprints map;
  std::vector<Triangle> triangles;
  if (is_map) {
    map = io::read_geojson(recipe.path, recipe.height_property);
  } else {
    triangles = recipe.format == SolidFormat::stl ? io::read_stl(recipe.path) : io::read_obj(recipe.path);
  }
  try {
    MadeShape made;
    if (is_map) triangles = extruded_map(std::move(map), recipe, made);
    for (Triangle& triangle : triangles) {
      for (Point& point : triangle) {
        for (int axis = 0; axis < 3; ++axis) point[axis] = recipe.scale * point[axis] + recipe.offset[axis];
      }
    }
    made.triangles = std::ssize(triangles);
    made.shape =
        is_map ? geometry::closed_mesh_shape(std::move(triangles)) : mesh_shape(std::move(triangles));
    return made;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", recipe.path.string(), error.what()));
  }
}

MadeShape remembered_shape(const ShapeRecipe& recipe) {
  constexpr std::size_t most_shapes = 64;
  static std::mutex mutex;
  static std::list<std::pair<ShapeRecipe, MadeShape>> latest;
  const std::scoped_lock lock(mutex);
  const auto found = std::ranges::find(latest, recipe, &decltype(latest)::value_type::first);
  if (found != latest.end()) {
    latest.splice(latest.begin(), latest, found);
  } else {
    latest.emplace_front(recipe, make_shape(recipe));
  }
  Index triangles = 0;
  for (const auto& kept : latest) triangles += kept.second.triangles;
  for (; latest.size() > most_shapes || triangles > most_triangles; latest.pop_back())
    triangles -= latest.back().second.triangles;
  return latest.front().second;
}

SolidFormat format_of_solid(const io::Entry& file, const io::Path& path) {
  const std::string extension = io::lowercase(path.extension().string());
  if (extension == ".stl") return SolidFormat::stl;
  if (extension == ".obj") return SolidFormat::obj;
  if (extension == ".geojson" || extension == ".json") return SolidFormat::geojson;
  file.fail(fmt::format("{}: a solid's file must end in .stl, .obj, .geojson or .json", path.string()));
}

void read_map_keys(const io::Entry& entry, int dimensions, ShapeRecipe& recipe) {
  const io::Entry height = entry["height"];
  recipe.is_flat = dimensions < 3;
  if (height.present() && !height.number_if_any()) {
    recipe.height_property = height.text();
  } else if (height.present()) {
    recipe.height = height.number(io::positive);
  } else if (!recipe.is_flat) {
    height.complain("footprints need a height: a number, or the name of the property that holds it");
  }
  if (recipe.is_flat) {
    recipe.height_property.reset();
    recipe.height = 1;
    recipe.offset[2] = 0;
  }
  if (entry["coordinates"].present())
    recipe.is_lonlat = entry["coordinates"].word({"lonlat", "cartesian"}) == 0;
  if (const io::Entry origin = entry["origin"]; origin.present()) {
    const std::vector<double> degrees = origin.numbers(io::any_number);
    if (degrees.size() != 2 || std::abs(degrees[0]) > 360 || std::abs(degrees[1]) > 90)
      origin.fail("must be [longitude, latitude], in degrees");
    recipe.origin = {degrees[0], degrees[1]};
  }
}

}  // namespace

SolidFile read_solid_file(const io::Entry& entry, int dimensions) {
  const io::Path path = entry["file"].file();
  ShapeRecipe recipe{.path = path,
                     .bytes = std::filesystem::file_size(path),
                     .modified = std::filesystem::last_write_time(path),
                     .format = format_of_solid(entry["file"], path),
                     .scale = entry["scale"].number(io::positive, 1)};
  if (const io::Entry offset = entry["offset"]; offset.present()) {
    // On a grid with fewer axes, a third number chooses the slice.
    recipe.offset = read_point(offset, offset.items().size() == 3 ? 3 : dimensions);
  }
  const bool is_map = recipe.format == SolidFormat::geojson;
  if (is_map) {
    read_map_keys(entry, dimensions, recipe);
  } else {
    entry.refuse({"height", "origin", "coordinates"}, "this applies only to GeoJSON footprints");
  }
  entry.stop_if_faulty();
  const MadeShape made = entry["file"].blame([&] { return remembered_shape(recipe); });
  if (is_map) entry["coordinates"].record(made.origin ? "lonlat" : "cartesian");
  if (made.origin) entry["origin"].record(std::vector(made.origin->begin(), made.origin->end()));
  return {path, is_map, made.shape, made.warnings};
}

}  // namespace brink::jobs
