#include "solver/domain/solid_map.hpp"

#include <algorithm>
#include <cmath>

#include "platform/device/loops.hpp"
#include "platform/require.hpp"
#include "solver/boundary/halo_loops.hpp"
#include "solver/problem.hpp"

namespace brink::solver {
namespace {

/// Successive positions along an axis of the layout that are successive in the grid too.
struct Stretch {
  Index in_layout;
  Index in_grid;
  Index length;
};

std::vector<Stretch> stretches_along(const Problem& problem, const Subdomain& subdomain, int axis) {
  const Index halo = axis < problem.grid.dimensions ? subdomain.layout.halo : 0;
  const Index cells = problem.grid.cells[axis];
  std::vector<Stretch> stretches;
  for (Index position = -halo; position < subdomain.block.cells[axis] + halo; ++position) {
    Index in_grid = subdomain.block.offset[axis] + position;
    if (is_periodic(problem, axis)) in_grid = source_position(BoundaryKind::periodic, in_grid, cells);
    if (in_grid < 0 || in_grid >= cells) continue;
    if (stretches.empty() || in_grid == 0) stretches.push_back({position, in_grid, 0});
    ++stretches.back().length;
  }
  return stretches;
}

}  // namespace

bool bears_weight(const Problem& problem, int side) {
  return problem.sources.gravity[side / 2] != 0 && boundary_at(problem, side).kind == BoundaryKind::wall;
}

Index3 cell_holding(const Grid& grid, const Point& point) {
  Index3 cell{};
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const double position = std::floor((point[axis] - grid.lower[axis]) / grid.spacing(axis));
    cell[axis] = static_cast<Index>(std::clamp(position, 0.0, static_cast<double>(grid.cells[axis] - 1)));
  }
  return cell;
}

Index3 gas_cell_for(const Problem& problem, const Point& point, std::string_view what) {
  const Grid& grid = problem.grid;
  if (const auto holder = geometry::solid_holding(grid, problem.solids, point)) {
    throw InputError(fmt::format("{} at {} lies inside the solid '{}'", what, describe_point(grid, point),
                                 problem.solids[*holder].name));
  }
  const Block near = grid.whole().overlap(grown({.offset = cell_holding(grid, point)}, 2));
  const std::vector<Owner> owners = geometry::owners_of(grid, problem.solids, near);
  std::optional<Index3> nearest;
  double least = HUGE_VAL;
  for (Index n = 0; n < near.size(); ++n) {
    const Point centre = grid.centre(near.cell(n));
    const double away = distance_between(point, centre);
    if (owners[n] != 0 || away >= least || !geometry::is_in_sight(grid, problem.solids, point, centre))
      continue;
    least = away;
    nearest = near.cell(n);
  }
  if (!nearest) {
    throw InputError(fmt::format("{} at {} lies in a gap between solids that is too narrow for the cells",
                                 what, describe_point(grid, point)));
  }
  return *nearest;
}

SolidMap::SolidMap(const Problem& problem, const Subdomain& subdomain)
    : problem_(&problem), subdomain_(&subdomain) {
  if (!has_walls_inside(problem)) return;
  owners_.resize(subdomain.layout.size);
  rasterise();
  for (int side = 0; side < subdomain.layout.sides(); ++side) {
    if (subdomain.neighbours[side] == no_neighbour && !is_periodic(problem, side / 2)) continue_beyond(side);
  }
}

void SolidMap::rasterise() {
  const auto along_axis = [&](int axis) { return stretches_along(*problem_, *subdomain_, axis); };
  for (const Stretch& z : along_axis(2)) {
    for (const Stretch& y : along_axis(1)) {
      for (const Stretch& x : along_axis(0)) {
        const Block part{.offset = {x.in_grid, y.in_grid, z.in_grid},
                         .cells = {x.length, y.length, z.length}};
        const std::vector<Owner> owners = geometry::owners_of(problem_->grid, problem_->solids, part);
        for (Index row = 0; row < y.length * z.length; ++row) {
          const Index3 first{x.in_layout, y.in_layout + row % y.length, z.in_layout + row / y.length};
          std::copy_n(&owners[row * x.length], x.length, &owners_[subdomain_->layout.place(first)]);
        }
      }
    }
  }
}

/// A halo cell is solid if the boundary may copy a solid one into it.
void SolidMap::continue_beyond(int side) {
  const Layout& layout = subdomain_->layout;
  const int axis = side / 2;
  const BoundaryKind copies =
      may_be(boundary_at(*problem_, side), BoundaryKind::wall) ? BoundaryKind::wall : BoundaryKind::outflow;
  const Block halo = layout.beyond(side);
  for (Index n = 0; n < halo.size(); ++n) {
    const Index3 cell = halo.cell(n);
    const Index3 source = replaced(cell, axis, source_position(copies, cell[axis], layout.cells[axis]));
    owners_[layout.place(cell)] = bears_weight(*problem_, side) ? side_wall : owner(source);
  }
}

std::optional<Index3> SolidMap::grid_cell(const Index3& cell) const {
  Index3 found = subdomain_->in_grid(cell);
  for (int axis = 0; axis < problem_->grid.dimensions; ++axis) {
    const Index cells = problem_->grid.cells[axis];
    if (found[axis] >= 0 && found[axis] < cells) continue;
    if (!is_periodic(*problem_, axis)) return {};
    found[axis] = source_position(BoundaryKind::periodic, found[axis], cells);
  }
  return found;
}

void SolidMap::fill_solid_cells(Field& field, double value) const {
  if (problem_->solids.empty()) return;
  const Index length = field.block.cells[0];
#pragma omp parallel for if (field.block.size() > worth_many_threads)
  for (Index first = 0; first < field.block.size(); first += length) {
    const Owner* const owners = &owners_[subdomain_->place_of(field.block.cell(first))];
    for (Index x = 0; x < length; ++x) {
      if (owners[x] != 0) field.values[first + x] = value;
    }
  }
}

std::vector<double> SolidMap::counts() const {
  const Layout& layout = subdomain_->layout;
  std::vector<double> counts(problem_->solids.size());
  for (Index row = 0; row < layout.rows() && !counts.empty(); ++row) {
    for (const Owner owner :
         std::span(owners_).subspan(layout.place(layout.cell_in_row(0, row)), layout.cells[0])) {
      if (owner != 0) ++counts[owner - 1];
    }
  }
  return counts;
}

}  // namespace brink::solver
