#include "jobs/study/region_views.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace brink::jobs {
namespace {

/// From 0 outside all regions to 4 inside all, and NaN in a solid.
std::vector<double> zones_of(const SiteRegions& found) {
  const std::vector<bool>& inner = found.inner_to_act_on();
  const std::vector<bool>& outer = found.outer_to_act_on();
  std::vector<double> zones(inner.size());
  for (std::size_t site = 0; site < zones.size(); ++site) {
    for (const std::vector<bool>* const region : {&outer, &found.regions.outer, &found.regions.inner, &inner})
      zones[site] += (*region)[site] ? 1 : 0;
  }
  return found.sites.on_grid(std::move(zones), NAN);
}

Index fullest_layer(const Grid& grid, const std::vector<double>& zones) {
  std::vector<Index> counts(grid.cells[2]);
  for (Index n = 0; n < grid.size(); ++n) counts[n / (grid.cells[0] * grid.cells[1])] += zones[n] > 0 ? 1 : 0;
  return std::ranges::max_element(counts) - counts.begin();
}

}  // namespace

std::vector<View> region_views(const Case& site, const SiteRegions& found) {
  const Grid& grid = site.problem.grid;
  const std::vector<double> zones = zones_of(found);
  const ShownCells layer =
      has_ground(site) ? ShownCells::of(site) : ShownCells::layer(grid, fullest_layer(grid, zones));
  const std::string& where = layer.where;

  const auto map_of = [&](const std::vector<double>& values, const ShownCells& cells, int up) {
    io::SiteMap map = projection_of(site, values, cells, up);
    map.axes = {found.axes.front(), grid.dimensions == 1 ? "" : found.axes[up]};
    return map;
  };

  std::vector<View> views{{map_of(zones, layer, 1), fmt::format("The regions{}.", where)}};
  if (grid.dimensions == 3) {
    views.push_back(
        {map_of(zones, {grid.whole()}, 1), "The same from above, with the worst zone at any height."});
    views.push_back(
        {map_of(zones, {grid.whole()}, 2), "The same along y, with the worst zone at any depth."});
  }
  for (View& view : views) {
    view.map.quantity = "the limit is passed";
    view.map.has_clear_solids = &view != views.data();
    view.map.zones = {"surely not", found.converged ? "possibly, on a finer grid" : "", "possibly",
                      found.converged ? "surely, on this grid only" : "", "surely"};
  }
  View& mean = views.emplace_back(View{map_of(found.sites.on_grid(found.regions.mean, NAN), layer, 1),
                                       fmt::format("The mean of {}{}.", found.variable, where)});
  mean.map.quantity = found.labelled("mean");
  if (!found.frequency) return views;

  const std::vector<double> levels = found.frequency_levels();
  for (const bool is_bound : {false, true}) {
    View& view =
        views.emplace_back(View{map_of(found.sites.on_grid(found.frequency_bands(is_bound), NAN), layer, 1),
                                is_bound ? "The upper bound of that, with 95% confidence."
                                         : fmt::format("How often a year the limit is passed{}.", where)});
    view.map.quantity = "times a year";
    view.map.zones = {"less"};
    for (const double level : levels) view.map.zones.push_back(fmt::format("from {:g}", level));
  }
  return views;
}

}  // namespace brink::jobs
