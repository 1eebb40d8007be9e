#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <utility>

#include "io/decoding.hpp"
#include "io/mesh/footprints.hpp"
#include "platform/require.hpp"

namespace brink::io {
namespace {

using MapJson = nlohmann::json;

/// Null if there is none.
const MapJson& member_of(const MapJson& object, const std::string& key) {
  static const MapJson none;
  const auto found = object.find(key);
  return found == object.end() ? none : *found;
}

std::string brief_json(const MapJson& value) {
  if (value.is_structured()) return value.is_array() ? "a list" : "an object";
  return value.dump(-1, ' ', true, MapJson::error_handler_t::replace).substr(0, 60);
}

std::string feature_name(const MapJson& feature, std::size_t position) {
  const MapJson& properties = member_of(feature, "properties");
  for (const MapJson* label :
       {&member_of(properties, "name"), &member_of(feature, "id"), &member_of(properties, "id")}) {
    if (!label->is_null()) return fmt::format("feature {} ({})", position + 1, brief_json(*label));
  }
  return fmt::format("feature {}", position + 1);
}

std::optional<double> metres_in(const MapJson& value) {
  if (value.is_number()) return value.get<double>();
  if (!value.is_string()) return std::nullopt;
  std::string text = value.get<std::string>();
  text.erase(0, text.find_first_not_of(' '));
  text.erase(text.find_last_not_of(' ') + 1);
  if (text.ends_with('m')) text.pop_back();
  return parse_plain<double>(text.substr(0, text.find_last_not_of(' ') + 1));
}

double feature_height(const MapJson& feature, const std::string& property) {
  const MapJson& properties = member_of(feature, "properties");
  const MapJson& value = member_of(properties, property);
  if (value.is_null()) {
    Words others;
    for (const auto& other : properties.items()) {
      if (other.key() != property && properties.is_object()) others.push_back(other.key());
    }
    throw InputError(fmt::format("it has no value for the property '{}'{}", property,
                                 others.empty() ? "" : "; it has " + abridge(others, 8)));
  }
  const double height = metres_in(value).value_or(0);
  require(is_positive(height), "its '{}' is {}, and must be a positive number of metres", property,
          brief_json(value));
  return height;
}

Ring read_ring(const MapJson& positions) {
  require(positions.is_array(), "a ring must be a list of positions");
  Ring ring;
  for (const MapJson& position : positions) {
    require(position.is_array() && position.size() >= 2 && position[0].is_number() && position[1].is_number(),
            "a position must be a list of two or three numbers");
    const MapPoint place{position[0].get<double>(), position[1].get<double>()};
    if (ring.empty() || ring.back() != place) ring.push_back(place);
  }
  if (ring.size() > 1 && ring.front() == ring.back()) ring.pop_back();
  require(ring.size() >= 3, "a ring needs three different corners");
  return ring;
}

void add_polygon(const MapJson& rings, std::vector<Footprint>& polygons) {
  require(rings.is_array(), "a polygon's coordinates must be a list of rings");
  if (rings.empty()) return;
  Footprint& polygon = polygons.emplace_back();
  for (const MapJson& ring : rings) polygon.rings.push_back(read_ring(ring));
}

std::vector<Footprint> polygons_in(const MapJson& geometry) {
  std::vector<Footprint> polygons;
  const auto add = [&](const MapJson& part) {
    const MapJson& coordinates = member_of(part, "coordinates");
    if (member_of(part, "type") == "Polygon") add_polygon(coordinates, polygons);
    if (member_of(part, "type") != "MultiPolygon") return;
    require(coordinates.is_array(), "a MultiPolygon's coordinates must be a list of polygons");
    for (const MapJson& rings : coordinates) add_polygon(rings, polygons);
  };
  add(geometry);
  for (const MapJson& part : member_of(geometry, "geometries")) add(part);
  return polygons;
}

MapJson parse_geojson(const Path& path) {
  try {
    return MapJson::parse(read_text(path, largest_geojson_bytes));
  } catch (const MapJson::exception& error) {
    const std::string_view message = error.what();
    throw InputError(fmt::format("{}: it is not valid JSON, so it may be damaged or cut short: {:.200}",
                                 path.string(), message.substr(message.find(' ') + 1)));
  }
}

}  // namespace

Footprints read_geojson(const Path& path, const std::optional<std::string>& height_property) {
  const MapJson root = parse_geojson(path);
  Footprints footprints;
  const MapJson& crs = member_of(member_of(member_of(root, "crs"), "properties"), "name");
  if (crs.is_string()) footprints.crs = crs.get<std::string>();

  const MapJson& features = member_of(root, "features");
  Words skipped;
  for (std::size_t n = 0; n < (features.is_array() ? features.size() : 1); ++n) {
    const MapJson& feature = features.is_array() ? features[n] : root;
    try {
      std::vector<Footprint> polygons =
          polygons_in(feature.contains("geometry") ? feature["geometry"] : feature);
      if (polygons.empty()) skipped.push_back(feature_name(feature, n));
      for (Footprint& polygon : polygons) {
        if (height_property) polygon.height = feature_height(feature, *height_property);
        footprints.polygons.push_back(std::move(polygon));
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}: {}", path.string(), feature_name(feature, n), error.what()));
    }
  }
  require(!footprints.polygons.empty(), "{}: it has no Polygon or MultiPolygon", path.string());
  if (!skipped.empty()) {
    footprints.warnings.push_back(
        fmt::format("{}: features without a polygon are left out: {}", path.string(), abridge(skipped, 3)));
  }
  return footprints;
}

}  // namespace brink::io
