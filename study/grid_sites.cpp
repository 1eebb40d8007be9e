#include "study/grid_sites.hpp"

#include <algorithm>
#include <cmath>

#include "solver/transfer/linear.hpp"

namespace brink::study {
namespace {

Index neighbour_of(const GridSites& sites, Index site, int axis, int way) {
  const Block whole = sites.grid.whole();
  for (const int rise : {0, 1, -1}) {
    Index3 cell = whole.cell(sites.cell_of(site));
    cell[axis] += way;
    cell[2] += rise;
    if (!whole.contains(cell) || (rise != 0 && axis == 2)) continue;
    const Index found = sites.site_from(whole.number(cell));
    if (found < sites.count() && sites.cell_of(found) == whole.number(cell)) return found;
  }
  return site;
}

}  // namespace

GridSites GridSites::of(const Grid& grid, std::vector<Index> cells) {
  return {grid, cells.empty() ? nullptr : std::make_shared<const std::vector<Index>>(std::move(cells))};
}

Index GridSites::site_from(Index cell) const {
  return cells ? std::ranges::lower_bound(*cells, cell) - cells->begin() : cell;
}

Table GridSites::centres() const {
  if (!cells) return grid.centres();
  Table points = Table::zeros({axis_names.begin(), axis_names.begin() + grid.dimensions}, count());
  for (Index site = 0; site < count(); ++site) {
    const Point centre = grid.centre(grid.whole().cell(cell_of(site)));
    for (int axis = 0; axis < grid.dimensions; ++axis) points.at(site, axis) = centre[axis];
  }
  return points;
}

GridSites GridSites::beneath(const Grid& coarse) const {
  return cells ? of(coarse, solver::cells_beneath(coarse, grid, *cells)) : GridSites{coarse};
}

std::vector<double> GridSites::interpolated(const GridSites& coarse, std::span<const double> values) const {
  if (!cells) return solver::interpolated_linearly(coarse.grid, values, grid);
  std::vector<double> whole(coarse.grid.size());
  for (Index site = 0; site < coarse.count(); ++site) whole[coarse.cell_of(site)] = values[site];
  return solver::interpolated_linearly(coarse.grid, whole, grid, *cells);
}

SiteLinks::SiteLinks(const GridSites& sites) : beside_(sites.grid.dimensions) {
  for (int axis = 0; axis < sites.grid.dimensions; ++axis) {
    beside_[axis].resize(sites.count());
#pragma omp parallel for
    for (Index site = 0; site < sites.count(); ++site) {
      beside_[axis][site] = {static_cast<std::uint32_t>(neighbour_of(sites, site, axis, -1)),
                             static_cast<std::uint32_t>(neighbour_of(sites, site, axis, 1))};
    }
  }
}

std::vector<double> SiteLinks::largest_near(std::vector<double> values, int steps) const {
  std::vector<double> largest(values.size());
  for (const auto& beside : beside_) {
    for (int step = 0; step < steps; ++step) {
      // std::max keeps a first value that is NaN, and passes over any other.
      for (std::size_t site = 0; site < values.size(); ++site)
        largest[site] = std::max({values[site], values[beside[site][0]], values[beside[site][1]]});
      std::swap(values, largest);
    }
  }
  return values;
}

void SiteLinks::fill_gaps(std::vector<double>& values, const std::vector<bool>& is_solid,
                          double otherwise) const {
  const auto for_each_neighbour = [&](std::size_t site, const auto& visit) {
    for (const auto& beside : beside_) std::ranges::for_each(beside[site], visit);
  };
  const auto is_gap = [&](std::size_t site) { return std::isnan(values[site]) && !is_solid[site]; };
  std::vector<std::size_t> reached;
  for (std::size_t site = 0; site < values.size(); ++site) {
    if (is_solid[site]) values[site] = NAN;
    if (!is_gap(site)) continue;
    for_each_neighbour(site, [&](std::size_t other) {
      if (!is_solid[other] && !is_gap(other)) reached.push_back(other);
    });
  }
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for_each_neighbour(reached[next], [&](std::size_t other) {
      if (!is_gap(other)) return;
      values[other] = values[reached[next]];
      reached.push_back(other);
    });
  }
  for (std::size_t site = 0; site < values.size(); ++site) {
    if (is_gap(site)) values[site] = otherwise;
  }
}

}  // namespace brink::study
