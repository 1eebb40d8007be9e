#include "app/region_results.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "app/names.hpp"
#include "io/csv.hpp"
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

void RegionResults::write_files(const Invocation& invocation, const io::Json& resolved) const {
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
    io::write_hdf5(invocation.output("regions.h5"), *sites.grid, arrays, metadata);
    io::write_vtk_image(invocation.output("regions.vti"), *sites.grid, arrays);
    io::write_vtk_outlines(invocation.output("contours.vtp"), *sites.grid,
                           {mask("outer", regions.outer), mask("inner", regions.inner)}, "inner");
  } else {
    io::write_hdf5(invocation.output("regions.h5"), sites.points, arrays, metadata);
    io::write_vtk_points(invocation.output("regions.vtp"), sites.points, arrays);
  }
  io::write_csv(invocation.output("regions.csv"), sites.points, arrays);
}

io::Json RegionResults::summary() const {
  // JSON has no infinity, so an infinite critical value is written as null.
  io::Json summary{{"q_inner", regions.q_inner},
                   {"q_outer", regions.q_outer},
                   {"inner_cells", cells_in(regions.inner)},
                   {"outer_cells", cells_in(regions.outer)}};
  if (sites.grid) {
    summary["inner_area"] = static_cast<double>(cells_in(regions.inner)) * sites.grid->cell_volume();
    summary["outer_area"] = static_cast<double>(cells_in(regions.outer)) * sites.grid->cell_volume();
  }
  return summary;
}

void RegionResults::print(Invocation& invocation) const {
  invocation.print(fmt::format("Where {}, at {:g}% confidence:", condition(), 100 * settings.confidence));
  invocation.print(
      fmt::format("  surely (inner region): {} of {} sites", cells_in(regions.inner), sites.points.rows()));
  invocation.print(fmt::format("  possibly (outer region): {} sites", cells_in(regions.outer)));
}

void RegionResults::add_to(io::Report& report, const Table& markers) const {
  std::string caption =
      sites.grid ? fmt::format("The two regions over the mean of {}.", variable) : "The sites, by region.";
  if (sites.points.columns() == 3)
    caption += sites.grid ? " This is the middle plane along z." : " The view is along z.";
  if (markers.rows() > 0) caption += " Black dots are observations.";
  report.figure(io::draw({.sites = sites.points,
                          .grid = sites.grid,
                          .values = regions.mean,
                          .inner = regions.inner,
                          .outer = regions.outer,
                          .markers = markers}),
                caption);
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
