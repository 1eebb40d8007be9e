#include "jobs/data/site_bounds.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "io/coordinate_names.hpp"
#include "io/geo/features.hpp"
#include "io/geo/projection.hpp"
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

void keep_inside(const Entry& inside, Coordinates coordinates, Sites& sites, const Warn& warn) {
  const Plots plots = read_plots(inside, warn);
  const io::Words& axes = sites.points.names;
  if (axes.size() < 2 || io::usual_axis(io::direction_of(axes[0])) == 1 ||
      io::are_north_and_east(axes[0], axes[1]))
    inside.fail(
        fmt::format("a map's axes run east and then north, and the inputs are {}", fmt::join(axes, ", ")));
  std::vector<MapPoint> places(sites.points.rows());
  for (Index site = 0; site < std::ssize(places); ++site)
    places[site] = {sites.points.at(site, 0), sites.points.at(site, 1)};
  const Extent own_extent = Extent::of({{places}});
  std::string system = system_of(sites.placement());
  if (system.empty() && (sites.in_degrees || coordinates == Coordinates::lonlat))
    system = io::world_degrees();
  inside.blame([&] { move_to(plots, system, places); });
  const std::vector<bool> is_inside = places_in_polygons(places, plots.polygons);
  sites.keep_if([&](Index site) { return is_inside[site]; });
  if (sites.points.rows() > 0) return;
  const auto in_words = [](const Extent& extent) {
    return fmt::format("[{:.8g}] to [{:.8g}]", fmt::join(extent.lower, ", "), fmt::join(extent.upper, ", "));
  };
  inside.fail(fmt::format("no site lies in these polygons, which span {}; the sites span {}{}",
                          in_words(plots.extent), in_words(own_extent),
                          system.empty() && !plots.system.empty()
                              ? ", in an unknown system, which a regions job can name in observations.crs"
                              : ""));
}

}  // namespace

void bound_sites(const Entry& entry, const Table& data_places, Coordinates coordinates, Sites& sites,
                 const Warn& warn) {
  if (const Entry within = entry["within"]; within.present())
    keep_near(within, data_places, coordinates, sites);
  if (const Entry inside = entry["inside"]; inside.present()) keep_inside(inside, coordinates, sites, warn);
}

}  // namespace brink::jobs
