#include "results/regions/site_regions.hpp"

#include <cmath>
#include <numeric>

#include "io/geo/geo.hpp"
#include "io/grid/hdf5.hpp"
#include "io/grid/vtk.hpp"
#include "io/netcdf/writer.hpp"
#include "io/plot/pictures.hpp"
#include "io/table/csv_writer.hpp"
#include "jobs/names.hpp"
#include "results/datasets.hpp"
#include "results/raster_file.hpp"

namespace brink::results {

using jobs::cells_in;
using jobs::SiteRegions;

namespace {

std::string exception_of(const SiteRegions& found) {
  if (found.settings.allow_wrong == 0) return {};
  return fmt::format(", but for up to {:g}% of all sites on each side", 100 * found.settings.allow_wrong);
}

std::string area_in_words(const SiteRegions& found, double area) {
  const std::string number = area < 100 ? fmt::format("{:.3g}", area) : fmt::format("{:.0f}", area);
  return found.length_units.empty() ? number : fmt::format("{} {}²", number, found.length_units);
}

/// The same exception, as a count and an area.
std::string allowance_in_words(const SiteRegions& found) {
  const double share = found.settings.allow_wrong;
  if (share == 0) return {};
  const std::optional<jobs::MapAreas> areas = found.map_areas();
  const bool has_area = areas && !found.has_ground && !found.length_units.empty();
  return fmt::format(", but for up to {:g}% of all {} sites{}", 100 * share, found.sites.points.rows(),
                     has_area ? fmt::format(" (about {})", area_in_words(found, share * areas->all)) : "");
}

std::string viewpoint_of(const jobs::Sites& sites) {
  if (sites.points.columns() < 3) return {};
  return sites.grid ? " This is the middle plane along z." : " The view is along z.";
}

}  // namespace

std::string areas_in_words(const SiteRegions& found) {
  const std::optional<jobs::MapAreas> areas = found.map_areas();
  if (!areas) return {};
  const char* const on_the_ground =
      found.choice == jobs::SiteChoice::ground ? "On the ground" : "On the ground and the roofs";
  const auto shown = [&](double area) { return area_in_words(found, area); };
  return fmt::format(
      "{}, the limit is passed surely over {}, possibly over {} more, and surely not over the other {}{}.",
      found.has_ground ? on_the_ground : "By area", shown(areas->inner), shown(areas->outer - areas->inner),
      shown(areas->all - areas->outer),
      found.length_units.empty() ? ", in the coordinates' units squared" : "");
}

void describe_sizes(const SiteRegions& found, Text& text) {
  text.line("Where {}, at {:g}% confidence{}:", condition_of(found), 100 * found.settings.confidence,
            exception_of(found));
  text.line("  surely (inner region): {} of {} sites", cells_in(found.regions.inner),
            found.sites.points.rows());
  text.line("  possibly (outer region): {} sites", cells_in(found.regions.outer));
}

std::string draw_map(const SiteRegions& found, const std::vector<double>& values, const std::string& quantity,
                     jobs::Samples samples, Table next) {
  const jobs::Sites& sites = found.sites;
  Table& markers = samples.places;
  const double middle =
      sites.grid ? std::midpoint(sites.grid->lower[0], sites.grid->upper[0]) : sites.points.at(0, 0);
  for (Index i = 0; found.in_degrees && i < markers.rows(); ++i)
    markers.at(i, 0) = middle + std::remainder(markers.at(i, 0) - middle, 360);
  std::vector<bool> likely;
  likely.reserve(found.regions.probability.size());
  for (const double chance : found.regions.probability) likely.push_back(chance >= 0.5);
  return io::draw({.sites = sites.points,
                   .grid = sites.grid,
                   .values = sites.on_grid(values.empty() ? found.regions.mean : values, NAN),
                   .inner = found.spread(found.regions.inner),
                   .outer = found.spread(found.regions.outer),
                   .markers = markers,

                   .axes = found.axes,
                   .quantity = quantity,
                   .next = std::move(next),
                   .outcomes = samples.outcomes,
                   .shows_values = !values.empty(),
                   .likely = values.empty() ? values : found.spread(likely)});
}

void add_mean(io::Report& report, const SiteRegions& found) {
  if (!found.sites.grid) return;
  const std::string quantity = found.is_logarithm ? "log " + found.variable : found.labelled(found.variable);
  report.figure(draw_map(found, found.regions.mean, quantity),
                fmt::format("The two regions and the best guess, over the mean of {}{}.{}",
                            found.is_logarithm ? "log " : "", found.variable, viewpoint_of(found.sites)));
}

void add_regions(io::Report& report, const SiteRegions& found, const jobs::Samples& samples,
                 const Table& next) {
  report.figure(draw_map(found, {}, "", samples, next), "The sites, by region." + viewpoint_of(found.sites));
  const auto row = [&](const char* name, const std::vector<bool>& region) -> io::Words {
    const auto cells = static_cast<double>(cells_in(region));
    return {name, fmt::format("{}", cells),
            fmt::format("{:.1f}%", 100 * cells / static_cast<double>(region.size()))};
  };
  report.table(
      {{"Region", "Sites", "Share"}, row("Inner", found.regions.inner), row("Outer", found.regions.outer)});
}

std::string condition_of(const SiteRegions& found) {
  const bool has_units = !found.units.empty() && found.units != "1";
  return fmt::format("{} is at or {} {:.{}g}{}", found.variable,
                     io::name_of(jobs::side_names, found.settings.side),
                     found.settings.threshold / found.unit_size, found.unit_size == 1 ? 6 : 4,
                     has_units ? (found.units == "%" ? "" : " ") + found.units : "");
}

std::string answer_of(const SiteRegions& found) {
  const Index sites = found.sites.points.rows();
  const Index inner = cells_in(found.regions.inner);
  const Index outer = cells_in(found.regions.outer);
  const auto share = [&](Index part) {
    return fmt::format("{} ({:.3g}%)", part, 100 * static_cast<double>(part) / static_cast<double>(sites));
  };
  const std::string areas = areas_in_words(found);
  return fmt::format(
      "{} surely at {} of the {} sites, possibly at {} more, and surely not at the other {}. {}{}",
      condition_of(found), share(inner), sites, share(outer - inner), share(sites - outer),
      areas.empty() ? "" : areas + ' ', confidence_of(found));
}

std::string confidence_of(const SiteRegions& found) {
  return fmt::format(
      "{} {:g}% confidence{}.",
      found.settings.guarantee == Guarantee::each ? "Each “surely” has" : "Together, those have",
      100 * found.settings.confidence, exception_of(found));
}

void describe_areas(const SiteRegions& found, Text& text) {
  if (const std::string areas = areas_in_words(found); !areas.empty()) text.line("{}", areas);
}

std::string guarantee_of(const SiteRegions& found) {
  const bool each = found.settings.guarantee == Guarantee::each;
  const std::string exception = allowance_in_words(found);
  return fmt::format(
      "With {:g}% confidence, {} at every site of the inner region{}{} at no site outside the outer "
      "region{}.{}",
      100 * found.settings.confidence, condition_of(found), exception,
      each ? ". With the same confidence, that is so" : ", and", exception.empty() ? "" : ", but for as many",
      each ? " The chance that both statements hold is lower." : "");
}

void write_regions(const SiteRegions& found, const Saving& saving) {
  const jobs::Sites& sites = found.sites;
  Destination& to = saving.to;
  const io::Metadata metadata{.attributes = {{.name = "q_inner", .value = found.regions.q_inner},
                                             {.name = "q_outer", .value = found.regions.q_outer},
                                             {.name = "settings", .value = to_json(saving.settings)}}};
  const io::Arrays arrays = found.arrays();
  const io::Arrays masks = sites.grid ? found.masks() : io::Arrays();
  if (sites.grid) io::write_vtk_outlines(to.file("contours.vtp"), found.grid_of_masks(), masks, "inner");
  if (sites.grid && !found.is_sparse()) {
    const io::Arrays gridded = found.on_grid(arrays);
    io::write_hdf5(to.file("regions.h5"), *sites.grid, gridded, metadata);
    io::write_vtk_image(to.file("regions.vti"), *sites.grid, gridded);
    if (sites.projection) {
      write_raster(to, "regions.tif", *sites.grid, *sites.projection, sites.on_grid(arrays));
      io::write_geojson_outlines(to.file("regions.geojson"), *sites.grid, *sites.projection, masks, "region");
    }
  } else {
    io::write_hdf5(to.file("regions.h5"), sites.points, arrays, metadata);
    io::write_vtk_points(to.file("regions.vtp"), sites.points, arrays);
    if (sites.projection)
      io::write_geojson_points(to.file("regions.geojson"), sites.points, *sites.projection, arrays,
                               sites.labels);
  }
  if (sites.frame) io::write_netcdf(to.file("regions.nc"), dataset_of(found));
  io::write_csv(to.file("regions.csv"), sites.points, arrays, sites.labels);
}

}  // namespace brink::results
