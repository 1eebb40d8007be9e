// Where probes and bursts stand among the solids.
#include "geometry/lattice.hpp"
#include "geometry/solid_cells.hpp"

namespace brink::geometry {
namespace {

bool holds_strictly(const Lattice& lattice, const Shape& shape, const Point& point) {
  const Grid& grid = lattice.grid();
  // Unequal steps keep the corners off a diagonal surface.
  const Point step = flattened(lattice.margin() * Point{1, 1.13, 1.31}, grid.dimensions);
  for (int n = 0; n < 1 << grid.dimensions; ++n) {
    Point near = corner({point - step, point + step}, n);
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      if (grid.spans(axis, point[axis]) && !grid.spans(axis, near[axis]))
        near[axis] = 2 * point[axis] - near[axis];
    }
    if (!shape.contains(near, 0.01 * lattice.margin())) return false;
  }
  return true;
}

}  // namespace

std::optional<Index> solid_holding(const Grid& grid, std::span<const Solid> solids, const Point& point) {
  const Lattice lattice(grid);
  for (Index n = 0; n < std::ssize(solids); ++n) {
    if (holds_strictly(lattice, *solids[n].shape, point)) return n;
  }
  return std::nullopt;
}

bool is_in_sight(const Grid& grid, std::span<const Solid> solids, const Point& from, const Point& to) {
  const Lattice lattice(grid);
  // This clears a surface at either end, even one that is left at a flat angle.
  const double clearance = 1000 * lattice.margin();
  const double distance = length(to - from);
  if (distance <= 2 * clearance) return true;
  const Point start = between(from, to, clearance / distance);
  const Point end = between(to, from, clearance / distance);
  return std::ranges::none_of(solids, [&](const Solid& solid) {
    return holds_strictly(lattice, *solid.shape, start) ||
           solid.shape->first_crossing(start, end, lattice.resolution()).has_value();
  });
}

}  // namespace brink::geometry
