// Where probes and bursts stand among the solids.
#include "geometry/lattice.hpp"
#include "geometry/solid_cells.hpp"
#include "platform/require.hpp"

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

/// So much higher over a plane. Where that would leave the grid, as from a sharp corner, it slides along the
/// side.
Point raised(const Grid& grid, const Point& point, const Point& normal, double height) {
  Point way = normal;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    if (!grid.spans(axis, point[axis] + height * normal[axis])) way[axis] = 0;
  }
  return point + (dot(way, way) > 0 ? height / dot(way, way) * way : height * normal);
}

}  // namespace

std::optional<Index> solid_holding(const Grid& grid, std::span<const Solid> solids, const Point& point) {
  const Lattice lattice(grid);
  for (Index n = 0; n < std::ssize(solids); ++n) {
    if (holds_strictly(lattice, *solids[n].shape, point)) return n;
  }
  return std::nullopt;
}

std::vector<Point> standpoints(const Grid& grid, std::span<const Solid> solids, const Point& place) {
  const Lattice lattice(grid);
  const double spacing = lattice.resolution().spacing;
  // Both allow for coordinates that were rounded when they were typed.
  const double deepest = 0.25 * spacing;
  const double as_near = 0.02 * spacing;
  const Point reach = flattened({deepest, deepest, deepest}, grid.dimensions);
  const Bounds near{place - reach, place + reach};
  std::vector<Solid> nearby;
  std::vector<Plane> planes;
  for (const Solid& solid : solids) {
    if (solid.shape->cover(near) == Cover::none) continue;
    nearby.push_back(solid);
    solid.shape->add_planes(near, lattice.resolution(), planes);
  }

  std::vector<Point> candidates{place};
  for (const Plane& plane : planes) {
    const Point normal = unit(flattened(plane.normal, grid.dimensions));
    // Stepping off from the earlier ones too leads out of a corner.
    for (std::size_t n = 0, count = candidates.size(); n < count && candidates.size() < 512; ++n) {
      const double height = dot(candidates[n] - plane.point, normal);
      for (const double side : {-1, 1})
        candidates.push_back(raised(grid, candidates[n], normal, side * 2e-3 * spacing - height));
    }
  }
  const auto distance = [&](const Point& point) { return length(point - place); };
  std::erase_if(candidates, [&](const Point& point) {
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      if (!grid.spans(axis, point[axis])) return true;
    }
    return distance(point) > deepest || std::ranges::any_of(nearby, [&](const Solid& solid) {
             return solid.shape->contains(point, 1e-3 * spacing);
           });
  });
  std::ranges::sort(candidates, {}, distance);

  std::vector<Point> found;
  for (const Point& point : candidates) {
    if (distance(point) > distance(candidates.front()) + as_near) break;
    const auto sees = [&](const Point& other) { return is_in_sight(grid, nearby, point, other); };
    if (std::ranges::none_of(found, sees)) found.push_back(point);
  }
  return found;
}

Point standpoint_facing(const Grid& grid, std::span<const Solid> solids, const Point& place,
                        const Point& direction) {
  const std::vector<Point> sides = standpoints(grid, solids, place);
  if (sides.size() < 2) return place;
  const Point chosen =
      std::ranges::max(sides, {}, [&](const Point& side) { return dot(side - place, direction); });
  const Point& other = chosen == sides[0] ? sides[1] : sides[0];
  require(dot(unit(chosen - other), unit(direction)) > 0.05,
          "it faces along the thin wall that it lies on, and must face away from it");
  // So far that it is clear on a study's coarser grids too.
  Point clear = chosen + 0.1 * grid.smallest_spacing() * unit(chosen - other);
  for (int axis = 0; axis < grid.dimensions; ++axis)
    clear[axis] = std::clamp(clear[axis], grid.lower[axis], grid.upper[axis]);
  return is_in_sight(grid, solids, chosen, clear) ? clear : chosen;
}

bool is_in_sight(const Grid& grid, std::span<const Solid> solids, const Point& from, const Point& to) {
  const Lattice lattice(grid);
  // This clears a surface at either end, even one that is left at a flat angle.
  const double clearance = 400 * lattice.margin();
  const double distance = length(to - from);
  if (distance <= 2 * clearance) return true;
  const Point start = between(from, to, clearance / distance);
  const Point end = between(to, from, clearance / distance);
  Bounds reach = around(from, lattice.margin());
  include(reach, around(to, lattice.margin()));
  return std::ranges::none_of(solids, [&](const Solid& solid) {
    if (!overlap(solid.shape->bounds(), reach)) return false;
    return holds_strictly(lattice, *solid.shape, start) ||
           solid.shape->first_crossing(start, end, lattice.resolution()).has_value();
  });
}

}  // namespace brink::geometry
