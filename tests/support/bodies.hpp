// Grids to put bodies on, and ways to look at the result.
#pragma once

#include <gtest/gtest.h>

#include <utility>
#include <vector>

#include "geometry/lattice.hpp"
#include "geometry/solid_cells.hpp"

namespace brink::testing {

inline Grid unit_cells(int dimensions, Index cells) {
  Grid grid{.dimensions = dimensions};
  for (int axis = 0; axis < dimensions; ++axis) {
    grid.cells[axis] = cells;
    grid.upper[axis] = static_cast<double>(cells);
  }
  return grid;
}

inline std::vector<geometry::Owner> cells_of(const Grid& grid, const std::shared_ptr<const Shape>& shape) {
  return geometry::owners_of(grid, std::vector<Solid>{{"body", shape}}, grid.whole());
}

inline Index solid_count(const Grid& grid, const std::shared_ptr<const Shape>& shape) {
  return std::ranges::count(cells_of(grid, shape), 1);
}

inline Index3 neighbour(const Index3& cell, int side) {
  return geometry::moved(cell, side / 2, side % 2 == 0 ? -1 : 1);
}

/// By a flood fill through the faces between gas cells.
inline bool are_joined(const Grid& grid, const std::vector<Solid>& solids, const Index3& from,
                       const Index3& to) {
  const Block whole = grid.whole();
  auto closed = geometry::owners_of(grid, solids, whole);
  EXPECT_EQ(closed[whole.number(from)] + closed[whole.number(to)], 0);
  std::vector<Index3> front{from};
  while (!front.empty()) {
    const Index3 cell = front.back();
    front.pop_back();
    if (cell == to) return true;
    if (!whole.contains(cell) || std::exchange(closed[whole.number(cell)], 1) != 0) continue;
    for (int side = 0; side < 6; ++side) front.push_back(neighbour(cell, side));
  }
  return false;
}

/// Every wall, with the point that its share gives.
inline std::vector<std::pair<Point, geometry::WallPatch>> walls_of(
    const Grid& grid, const std::shared_ptr<const Shape>& shape) {
  const std::vector<Solid> solids{{"body", shape}};
  const auto owners = cells_of(grid, shape);
  const Block whole = grid.whole();
  std::vector<std::pair<Point, geometry::WallPatch>> walls;
  geometry::for_each_cell(whole, [&](const Index3& cell) {
    for (int side = 0; side < 6 && owners[whole.number(cell)] == 0; ++side) {
      const Index3 other = neighbour(cell, side);
      if (!whole.contains(other) || owners[whole.number(other)] == 0) continue;
      const geometry::WallPatch wall = geometry::wall_beside(grid, solids, cell, side);
      walls.emplace_back(geometry::between(grid.centre(cell), grid.centre(other), wall.share), wall);
    }
  });
  EXPECT_FALSE(walls.empty());
  return walls;
}

}  // namespace brink::testing
