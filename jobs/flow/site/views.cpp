#include "jobs/flow/site/views.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "jobs/names.hpp"
#include "solver/domain/solid_map.hpp"
#include "solver/problem.hpp"

namespace brink::jobs {
namespace {

constexpr Index most_pixels = 1024;

/// An empty map across two axes, with the case's marks. A pixel may cover several cells.
io::SiteMap blank_map(const Case& site, int across, int up) {
  const Grid& grid = site.problem.grid;
  const bool is_line = grid.dimensions == 1;
  io::SiteMap map{.pixels = {.dimensions = is_line ? 1 : 2,
                             .cells = {std::min(grid.cells[across], most_pixels),
                                       std::min(grid.cells[up], most_pixels), 1},
                             .lower = {grid.lower[across], grid.lower[up]},
                             .upper = {grid.upper[across], grid.upper[up], 1}},
                  .axes = {with_unit(axis_names[across], site.units), with_unit(axis_names[up], site.units)}};
  for (const Burst& burst : site.problem.bursts)
    map.marks.push_back({burst.at[across], burst.at[up], "", true});
  for (std::size_t n = 0; n < site.probe_names.size(); ++n)
    map.marks.push_back({site.problem.probes[n][across], site.problem.probes[n][up], site.probe_names[n]});
  for (const Solid& solid : site.problem.solids) map.solid_names.push_back(solid.name);
  map.solids.resize(map.pixels.size());
  return map;
}

Index pixel_of(const io::SiteMap& map, const Grid& grid, const Index3& cell, int across, int up) {
  const Index3& pixels = map.pixels.cells;
  return cell[across] * pixels[0] / grid.cells[across] + cell[up] * pixels[1] / grid.cells[up] * pixels[0];
}

/// Calls visit(cell, owner) for each solid cell of some layers along z, from the bottom up.
template <class Visit>
void for_each_solid_cell(const Problem& problem, Index first, Index end, const Visit& visit) {
  const Index3& cells = problem.grid.cells;
  for (Index z = first; z < end && !problem.solids.empty(); z += 16) {
    const Block slab{.offset = {0, 0, z}, .cells = {cells[0], cells[1], std::min<Index>(16, end - z)}};
    const std::vector<solver::Owner> owners = geometry::owners_of(problem.grid, problem.solids, slab);
    for (Index n = 0; n < slab.size(); ++n) {
      if (owners[n] != 0) visit(slab.cell(n), owners[n]);
    }
  }
}

}  // namespace

Index layer_to_show(const Problem& problem) {
  const Grid& grid = problem.grid;
  if (grid.dimensions < 3) return 0;
  if (!has_ground(problem))
    return problem.bursts.empty() ? grid.cells[2] / 2
                                  : solver::gas_cell_for(problem, problem.bursts[0].at, "a burst")[2];
  for (Index z = 0;; ++z) {
    Index solid = 0;
    for_each_solid_cell(problem, z, z + 1, [&](const Index3& /*cell*/, solver::Owner /*owner*/) { ++solid; });
    if (4 * solid < 3 * grid.cells[0] * grid.cells[1] || z + 1 == grid.cells[2]) return z;
  }
}

io::SiteMap projection_of(const Case& site, const std::vector<double>& values, const Block& layers, int up) {
  const Grid& grid = site.problem.grid;
  io::SiteMap map = blank_map(site, 0, up);
  map.values.assign(map.pixels.size(), -HUGE_VAL);
  for (Index n = 0; n < layers.size(); ++n) {
    const Index3 cell = layers.cell(n);
    double& shown = map.values[pixel_of(map, grid, cell, 0, up)];
    shown = std::fmax(shown, values[grid.whole().number(cell)]);
  }
  for_each_solid_cell(
      site.problem, layers.offset[2], layers.offset[2] + layers.cells[2],
      [&](const Index3& cell, solver::Owner owner) { map.solids[pixel_of(map, grid, cell, 0, up)] = owner; });
  return map;
}

std::vector<View> layout_views(const Case& site) {
  const Grid& grid = site.problem.grid;
  if (grid.dimensions < 3) {
    View view{.map = blank_map(site, 0, 1), .caption = "The solids' cells, the bursts and the probes."};
    for_each_solid_cell(site.problem, 0, 1, [&](const Index3& cell, solver::Owner owner) {
      view.map.solids[pixel_of(view.map, grid, cell, 0, 1)] = owner;
    });
    return {view};
  }
  std::vector<View> views{
      {blank_map(site, 0, 1), "The solids' cells, the bursts and the probes, from above."},
      {blank_map(site, 0, 2), "The same along y, from its lower side."},
      {blank_map(site, 1, 2), "The same along x, from its upper side."}};
  for_each_solid_cell(site.problem, 0, grid.cells[2], [&](const Index3& cell, solver::Owner owner) {
    views[0].map.solids[pixel_of(views[0].map, grid, cell, 0, 1)] = owner;
    if (int& front = views[1].map.solids[pixel_of(views[1].map, grid, cell, 0, 2)]; front == 0) front = owner;
    views[2].map.solids[pixel_of(views[2].map, grid, cell, 1, 2)] = owner;
  });
  return views;
}

View pressure_view(const Case& run_case, const Simulation& simulation, const Communicator& ranks) {
  const Problem& problem = run_case.problem;
  const Grid& grid = problem.grid;
  const Quantity absolute = solver::wants(problem, Quantity::peak_p) ? Quantity::peak_p : Quantity::p;
  const Quantity shown =
      solver::wants(problem, Quantity::peak_overpressure) ? Quantity::peak_overpressure : absolute;
  const Index z = layer_to_show(problem);
  View view{.map = blank_map(run_case, 0, 1)};
  io::SiteMap& map = view.map;
  map.quantity = with_unit(io::name_of(quantity_names, shown), run_case.units);
  map.values.assign(map.pixels.size(), -HUGE_VAL);
  const Field field = simulation.layer(shown, z);
  for (Index first = 0; first < field.block.size(); first += field.block.cells[0]) {
    Index3 cell = field.block.cell(first);
    for (Index n = first; n < first + field.block.cells[0]; ++n, ++cell[0]) {
      double& value = map.values[pixel_of(map, grid, cell, 0, 1)];
      value = field.values[n] > value ? field.values[n] : value;
    }
  }
  ranks.max(map.values);
  for_each_solid_cell(problem, z, z + 1, [&](const Index3& cell, solver::Owner owner) {
    map.solids[pixel_of(map, grid, cell, 0, 1)] = owner;
  });

  const char* const peak =
      shown == Quantity::peak_p ? "The highest pressure so far" : "The peak overpressure";
  view.caption = fmt::format(
      "{}{}, at time {:g}.", shown == Quantity::p ? "The pressure" : peak,
      grid.dimensions == 3 ? fmt::format(" in the cells at z = {:.4g}", grid.centre({0, 0, z})[2]) : "",
      simulation.time());
  return view;
}

io::Surface loaded_surface(const Problem& problem, const Simulation& simulation, const Communicator& ranks) {
  if (problem.solids.empty()) return {};
  const Field peak = simulation.field(Quantity::peak_overpressure);
  const Field impulse = simulation.field(Quantity::impulse);
  const Block whole = problem.grid.whole();
  std::vector<double> listed;
  for (const WettedFace& face : simulation.wetted_faces()) {
    const Index n = peak.block.number(face.gas_cell);
    listed.insert(listed.end(),
                  {static_cast<double>(face.solid), static_cast<double>(whole.number(face.gas_cell)),
                   static_cast<double>(face.side), peak.values[n], impulse.values[n]});
  }
  listed = ranks.concatenate(listed);
  std::vector<std::array<double, 5>> faces(listed.size() / 5);
  for (std::size_t n = 0; n < faces.size(); ++n) std::copy_n(&listed[5 * n], 5, faces[n].begin());
  std::ranges::sort(faces);  // so that the ranks leave no trace

  io::Surface surface{.arrays = {{.name = "peak_overpressure"}, {.name = "impulse"}, {.name = "solid"}}};
  for (const auto& [solid, cell, side, own_peak, own_impulse] : faces) {
    surface.faces.push_back({whole.cell(static_cast<Index>(cell)), static_cast<int>(side)});
    surface.arrays[0].values.push_back(own_peak);
    surface.arrays[1].values.push_back(own_impulse);
    surface.arrays[2].values.push_back(solid);
  }
  return surface;
}

}  // namespace brink::jobs
