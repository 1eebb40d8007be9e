#include "app/region_results.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "app/names.hpp"
#include "io/csv_writer.hpp"
#include "io/hdf5.hpp"
#include "io/pictures.hpp"
#include "io/vtk.hpp"

namespace brink::app {
namespace {

io::NamedArray mask(const std::string& name, const std::vector<bool>& region) {
  return {.name = name, .values = {region.begin(), region.end()}};
}

Index cells_in(const std::vector<bool>& region) {
  return std::ranges::count(region, true);
}

}  // namespace

void RegionResults::write_files(Invocation& invocation, const io::Json& resolved) const {
  const io::Arrays arrays{{.name = "mean", .values = regions.mean},
                          {.name = "sd", .values = regions.sd},
                          {.name = "score", .values = regions.score},
                          {.name = "probability", .values = regions.probability},
                          mask("inner", regions.inner),
                          mask("outer", regions.outer),
                          {.name = "confidence", .values = regions.confidence}};
  const io::Metadata metadata{.attributes = {{.name = "q_inner", .value = regions.q_inner},
                                             {.name = "q_outer", .value = regions.q_outer},
                                             {.name = "settings", .value = to_text(resolved)}}};
  if (sites.grid) {
    io::Arrays gridded = sites.on_grid(arrays);
    const io::Arrays masks{{.name = "outer", .values = spread(regions.outer)},
                           {.name = "inner", .values = spread(regions.inner)}};
    for (const io::NamedArray& region : masks)
      *std::ranges::find(gridded, region.name, &io::NamedArray::name) = region;
    io::write_hdf5(invocation.output("regions.h5"), *sites.grid, gridded, metadata);
    io::write_vtk_image(invocation.output("regions.vti"), *sites.grid, gridded);
    io::write_vtk_outlines(invocation.output("contours.vtp"), *sites.grid, masks, "inner");
  } else {
    io::write_hdf5(invocation.output("regions.h5"), sites.points, arrays, metadata);
    io::write_vtk_points(invocation.output("regions.vtp"), sites.points, arrays);
  }
  io::write_csv(invocation.output("regions.csv"), sites.points, arrays);
}

std::vector<double> RegionResults::spread(const std::vector<bool>& region) const {
  return sites.on_grid({region.begin(), region.end()}, 0);
}

double RegionResults::area_of(const std::vector<bool>& region, const Grid& grid) const {
  if (!in_degrees) return static_cast<double>(cells_in(region)) * grid.cell_volume();
  constexpr double radians = std::numbers::pi / 180;
  const auto height = [&](double latitude) { return std::sin(radians * std::clamp(latitude, -90.0, 90.0)); };
  double area = 0;
  for (Index site = 0; site < std::ssize(region); ++site) {
    const double latitude = sites.points.at(site, 1);
    if (region[site]) area += height(latitude + grid.spacing(1) / 2) - height(latitude - grid.spacing(1) / 2);
  }
  return earth_radius_km * earth_radius_km * radians * grid.spacing(0) * area;
}

io::Json RegionResults::summary() const {
  // JSON has no infinity, so an infinite critical value is written as null.
  io::Json summary{{"q_inner", regions.q_inner},
                   {"q_outer", regions.q_outer},
                   {"inner_cells", cells_in(regions.inner)},
                   {"outer_cells", cells_in(regions.outer)}};
  if (sites.grid) {
    summary["inner_area"] = area_of(regions.inner, *sites.grid);
    summary["outer_area"] = area_of(regions.outer, *sites.grid);
  }
  return summary;
}

void RegionResults::print(Invocation& invocation) const {
  invocation.print(fmt::format("Where {}, at {:g}% confidence:", condition(), 100 * settings.confidence));
  invocation.print(
      fmt::format("  surely (inner region): {} of {} sites", cells_in(regions.inner), sites.points.rows()));
  invocation.print(fmt::format("  possibly (outer region): {} sites", cells_in(regions.outer)));
}

std::string RegionResults::map(const std::vector<double>& values, Table markers) const {
  const double middle =
      sites.grid ? std::midpoint(sites.grid->lower[0], sites.grid->upper[0]) : sites.points.at(0, 0);
  for (Index i = 0; in_degrees && i < markers.rows(); ++i)
    markers.at(i, 0) = middle + std::remainder(markers.at(i, 0) - middle, 360);
  return io::draw({.sites = sites.points,
                   .grid = sites.grid,
                   .values = sites.on_grid(values, NAN),
                   .inner = spread(regions.inner),
                   .outer = spread(regions.outer),
                   .markers = markers});
}

void RegionResults::add_to(io::Report& report, const Table& markers) const {
  std::string caption =
      sites.grid ? fmt::format("The two regions over the mean of {}{}.", is_logarithm ? "log " : "", variable)
                 : "The sites, by region.";
  if (sites.points.columns() == 3)
    caption += sites.grid ? " This is the middle plane along z." : " The view is along z.";
  if (sites.grid && !sites.cells.empty()) caption += " Grey cells are not sites.";
  if (markers.rows() > 0) caption += " Black dots are observations.";
  report.figure(map(regions.mean, markers), caption);
  const auto row = [&](const char* name, const std::vector<bool>& region) -> io::Words {
    const auto cells = static_cast<double>(cells_in(region));
    return {name, fmt::format("{}", cells),
            fmt::format("{:.1f}%", 100 * cells / static_cast<double>(region.size()))};
  };
  report.table({{"Region", "Sites", "Share"}, row("Inner", regions.inner), row("Outer", regions.outer)});
}

std::string RegionResults::condition() const {
  return fmt::format("{} is at or {} {:g}", variable, io::name_of(side_names, settings.side),
                     settings.threshold);
}

std::string RegionResults::guarantee() const {
  const bool each = settings.guarantee == Guarantee::each;
  return fmt::format(
      "With {:g}% confidence, {} at every site of the inner region{} at no site outside the outer region.{}",
      100 * settings.confidence, condition(), each ? ". With the same confidence, that is so" : ", and",
      each ? " The chance that both statements hold is lower." : "");
}

}  // namespace brink::app
