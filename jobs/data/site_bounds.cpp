#include "jobs/data/site_bounds.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "io/coordinate_names.hpp"
#include "io/geo/features.hpp"
#include "io/geo/projection.hpp"
#include "io/plot/svg.hpp"
#include "jobs/data/file_keys.hpp"
#include "platform/math/nearest_points.hpp"
#include "platform/math/places_in_polygons.hpp"
#include "platform/require.hpp"
#include "uq/covariance/geometry.hpp"

namespace brink::jobs {
namespace {

using io::Entry;

void keep_near(const Entry& within, const Table& data_places, Coordinates coordinates, Sites& sites) {
  const double distance = within.number(io::positive);
  within.stop_if_faulty();
  if (data_places.rows() == 0) within.fail("this job has no data for a site to be near");
  std::optional<uq::Geometry> globe;
  if (coordinates == Coordinates::lonlat) globe.emplace(data_places, coordinates, Trend::constant);
  const NearestPoints data(globe ? globe->observed_points() : data_places);
  const Table points = globe ? globe->embed(sites.points) : sites.points;
  sites.keep_if([&](Index site) {
    return data.around(points.row(site), 1).front().squared_distance <= distance * distance;
  });
  if (sites.points.rows() == 0) within.fail("no site is that near to the data");
}

struct Plots {
  Polygons polygons;
  Extent extent;
  std::string system;  ///< empty if its numbers are to be taken as they are
};

Plots read_plots(const Entry& inside, const Warn& warn) {
  if (inside.is_map()) inside.allow({"file", "layer"});
  const Entry file = inside.is_map() ? inside["file"] : inside;
  const std::string layer = inside.is_map() && inside["layer"].present() ? inside["layer"].text() : "";
  const io::Path path = file.file();
  inside.stop_if_faulty();
  if (!io::is_vector_map(path))
    file.fail("this must be a map of polygons, as GeoJSON, a Shapefile, a GeoPackage or FlatGeobuf");
  return file.blame([&] {
    const io::MapSurvey survey = io::survey_vector_map(path, layer);
    const io::SystemKind kind = io::kind_of_system(survey.system);
    // GeoJSON that names no system claims degrees, though it often holds metres.
    const bool is_known =
        kind == io::SystemKind::projected || (kind == io::SystemKind::degrees && survey.may_be_degrees());
    Plots plots{.extent = survey.extent, .system = is_known ? survey.system : ""};
    Index without_area = 0;
    for (io::Feature& feature : io::read_features(path, layer, [](const Extent&) { return true; })) {
      without_area += feature.polygons.empty() ? 1 : 0;
      std::ranges::move(feature.polygons, std::back_inserter(plots.polygons));
    }
    if (without_area > 0)
      warn(fmt::format("{}: left out {} of its features, since a point or a line bounds no site",
                       path.string(), without_area));
    return plots;
  });
}

/// The sites go into the map's system, because its far polygons may have no place in theirs.
void move_to(const Plots& plots, const std::string& system, std::span<MapPoint> places) {
  if (system.empty() || plots.system.empty()) return;
  io::Reprojection(system, plots.system).apply(places);
  if (io::kind_of_system(plots.system) != io::SystemKind::degrees) return;
  for (MapPoint& place : places) place[0] -= 360 * std::floor((place[0] - plots.extent.lower[0]) / 360);
}

std::vector<MapPoint> places_of(const Entry& inside, const Table& points) {
  const io::Words& axes = points.names;
  if (axes.size() < 2 || io::usual_axis(io::direction_of(axes[0])) == 1 ||
      io::are_north_and_east(axes[0], axes[1]))
    inside.fail(
        fmt::format("a map's axes run east and then north, and the inputs are {}", fmt::join(axes, ", ")));
  std::vector<MapPoint> places(points.rows());
  for (Index row = 0; row < points.rows(); ++row) places[row] = {points.at(row, 0), points.at(row, 1)};
  return places;
}

[[noreturn]] void refuse_as_apart(const Entry& inside, const Plots& plots, const char* others,
                                  const Extent& theirs, const std::string& system) {
  const auto in_words = [](const Extent& extent) {
    return fmt::format("[{:.8g}] to [{:.8g}]", fmt::join(extent.lower, ", "), fmt::join(extent.upper, ", "));
  };
  inside.fail(fmt::format("these polygons span {}, and hold none of the {}, which span {}{}",
                          in_words(plots.extent), others, in_words(theirs),
                          system.empty() && !plots.system.empty()
                              ? " in an unknown system; a regions job can name it in observations.crs"
                              : ""));
}

void keep_inside(const Entry& inside, Coordinates coordinates, Sites& sites, const Warn& warn) {
  const Plots plots = read_plots(inside, warn);
  std::vector<MapPoint> places = places_of(inside, sites.points);
  const Extent own_extent = Extent::of({{places}});
  std::string system = system_of(sites.placement());
  if (system.empty() && (sites.in_degrees || coordinates == Coordinates::lonlat))
    system = io::world_degrees();
  inside.blame([&] { move_to(plots, system, places); });
  const std::vector<bool> is_inside = places_in_polygons(places, plots.polygons);
  sites.keep_if([&](Index site) { return is_inside[site]; });
  if (sites.points.rows() == 0) refuse_as_apart(inside, plots, "sites", own_extent, system);
}

/// In the data's coordinates.
Extent extent_of_plots(const Entry& inside, const DataSource& source) {
  Plots plots = read_plots(inside, [](const std::string&) {});  // bound_sites will warn
  const Extent of_data = Extent::of({{places_of(inside, source.inputs)}});
  const std::string system = source.field && source.system.empty() ? system_of(*source.field) : source.system;
  if (plots.system.empty()) return plots.extent;
  if (system.empty()) {
    if (!of_data.is_empty() && !plots.extent.meets(of_data))
      refuse_as_apart(inside, plots, "data", of_data, system);
    return plots.extent;
  }
  return inside.blame([&] {
    const io::Reprojection reprojection(plots.system, system);
    for (Polygon& polygon : plots.polygons) reprojection.apply(polygon.front());
    return Extent::of(plots.polygons);
  });
}

}  // namespace

Grid grid_around_plots(const Entry& entry, const DataSource& source) {
  constexpr double most_cells_chosen = 30'000;
  const auto [lower, upper] = extent_of_plots(entry["inside"], source);
  const double area = (upper[0] - lower[0]) * (upper[1] - lower[1]);
  if (source.inputs.columns() != 2 || !std::isfinite(area) || area <= 0)
    entry.fail("no plane grid covers these polygons, so give cells, lower and upper");
  Grid grid{.dimensions = 2, .lower = {lower[0], lower[1]}, .upper = {upper[0], upper[1], 1}};
  if (entry["cells"].present()) {
    const std::vector<Entry> cells = entry["cells"].items();
    if (cells.size() != 2) entry["cells"].fail("needs 2 entries, one for each axis");
    grid.cells = {cells[0].count(1), cells[1].count(1), 1};
  } else {
    const double width = io::svg::round_step(std::sqrt(area / most_cells_chosen));
    for (int axis = 0; axis < 2; ++axis) {
      grid.lower[axis] = width * std::floor(lower[axis] / width);
      grid.upper[axis] = width * std::ceil(upper[axis] / width);
      grid.cells[axis] = std::llround((grid.upper[axis] - grid.lower[axis]) / width);
    }
    entry["cells"].record(Tree::list({grid.cells[0], grid.cells[1]}));
  }
  entry["lower"].record(Tree::list({grid.lower[0], grid.lower[1]}));
  entry["upper"].record(Tree::list({grid.upper[0], grid.upper[1]}));
  return grid;
}

void bound_sites(const Entry& entry, const Table& data_places, Coordinates coordinates, Sites& sites,
                 const Warn& warn) {
  if (const Entry within = entry["within"]; within.present())
    keep_near(within, data_places, coordinates, sites);
  if (const Entry inside = entry["inside"]; inside.present()) keep_inside(inside, coordinates, sites, warn);
}

}  // namespace brink::jobs
