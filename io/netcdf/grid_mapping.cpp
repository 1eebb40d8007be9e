#include "io/netcdf/grid_mapping.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <stdexcept>

#include "io/geo/projection.hpp"
#include "io/netcdf/units.hpp"

namespace brink::io::netcdf {
namespace {

/// In PROJ's words, for a mapping that has only CF's parameters. Empty for one of another kind.
std::string proj_text(const Variable& mapping, double metres_per_unit) {
  const std::map<std::string, std::string> methods{{"albers_conical_equal_area", "aea"},
                                                   {"azimuthal_equidistant", "aeqd"},
                                                   {"lambert_azimuthal_equal_area", "laea"},
                                                   {"lambert_conformal_conic", "lcc"},
                                                   {"lambert_cylindrical_equal_area", "cea"},
                                                   {"mercator", "merc"},
                                                   {"orthographic", "ortho"},
                                                   {"polar_stereographic", "stere"},
                                                   {"sinusoidal", "sinu"},
                                                   {"stereographic", "stere"},
                                                   {"transverse_mercator", "tmerc"}};
  const auto method = methods.find(mapping.text("grid_mapping_name"));
  if (method == methods.end()) return {};
  std::string text = fmt::format("+proj={} +title={}", method->second, method->first);
  const auto add = [&](const char* parameter, std::initializer_list<const char*> attributes,
                       double scale = 1) {
    for (const char* const attribute : attributes) {
      const std::vector<double> numbers = mapping.numbers(attribute);
      if (numbers.empty()) continue;
      text += fmt::format(" +{}={}", parameter, scale * numbers.front());
      return true;
    }
    return false;
  };
  add("lon_0", {"longitude_of_central_meridian", "straight_vertical_longitude_from_pole",
                "longitude_of_projection_origin"});
  add("lat_0", {"latitude_of_projection_origin"});
  add("k_0", {"scale_factor_at_central_meridian", "scale_factor_at_projection_origin"});
  add("x_0", {"false_easting"}, metres_per_unit);
  add("y_0", {"false_northing"}, metres_per_unit);
  add("pm", {"longitude_of_prime_meridian"});
  const bool is_conic = method->second == "aea" || method->second == "lcc";
  if (add(is_conic ? "lat_1" : "lat_ts", {"standard_parallel"}) && is_conic)
    text += fmt::format(" +lat_2={}", mapping.numbers("standard_parallel").back());
  if (!add("a", {"semi_major_axis", "earth_radius"})) return text + " +ellps=WGS84";
  // A sphere's flattening is often given as 0.
  if (!add("b", {"semi_minor_axis"}) && mapping.numbers("inverse_flattening") != std::vector{0.0})
    add("rf", {"inverse_flattening"});
  return text;
}

}  // namespace

const Variable* grid_mapping_of(const File& file, const Variable& field) {
  std::istringstream words(field.text("grid_mapping"));
  std::string chosen;
  for (std::string word, mapping; words >> word;) {
    if (word.ends_with(':') || chosen.empty()) mapping = word.substr(0, word.find(':'));
    if (chosen.empty() || std::ranges::count(field.dimensions, word, &Dimension::name) > 0) chosen = mapping;
  }
  return file.find(chosen, field.folder);
}

std::string projection_of(const Variable& mapping, std::span<const Coordinate> axes, const Warn& warn) {
  if (axes.size() < 2 || axes[0].direction != Direction::x || axes[1].direction != Direction::y ||
      axes[0].variable == nullptr || axes[1].variable == nullptr)
    return {};
  const std::optional<double> metres = unit_factor(axes[0].units, "m");
  if (metres != unit_factor(axes[1].units, "m") || (!metres && !axes[0].units.empty())) return {};
  std::string text = mapping.text("crs_wkt");
  if (text.empty()) text = mapping.text("spatial_ref");  // GDAL's own name for it
  if (text.starts_with('+') || text.empty()) text = proj_text(mapping, metres.value_or(1));
  if (text.empty()) return {};
  try {
    return map_projection(text, metres);
  } catch (const std::runtime_error& error) {
    warn(fmt::format(
        "the grid mapping '{}' is not compared with other projections, and areas are those on the "
        "map: {}",
        mapping.name, error.what()));
    return {};
  }
}

}  // namespace brink::io::netcdf
