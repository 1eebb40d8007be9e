// Grids to put bodies on, and ways to look at the result.
#pragma once

#include <gtest/gtest.h>

#include <utility>
#include <vector>

#include "geometry/cut_cells.hpp"
#include "geometry/lattice.hpp"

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

inline geometry::CutCells cut_cells(const Grid& grid, std::span<const Solid> solids) {
  return {{.grid = grid, .solids = solids}, grid.whole()};
}

/// By a flood fill through every opening, however small.
inline bool are_joined(const Grid& grid, const std::vector<Solid>& solids, const Index3& from,
                       const Index3& to) {
  const geometry::CutCells cut = cut_cells(grid, solids);
  EXPECT_EQ(cut.owner(from) + cut.owner(to), 0);
  std::vector<char> is_reached(grid.size());
  std::vector<Index3> front{from};
  while (!front.empty()) {
    const Index3 cell = front.back();
    front.pop_back();
    if (cell == to) return true;
    if (!cut.has(cell) || std::exchange(is_reached[grid.whole().number(cell)], 1) != 0) continue;
    const geometry::GasVolume* const volume = cut.volume(cell);
    for (int side = 0; volume == nullptr && side < 6; ++side) front.push_back(neighbour(cell, side));
    if (volume == nullptr) continue;
    for (const geometry::Opening& opening : volume->openings)
      front.push_back({cell[0] + opening.step[0], cell[1] + opening.step[1], cell[2] + opening.step[2]});
  }
  return false;
}

/// What the cut cells make of a body, in cells and their faces.
struct BodyMeasures {
  double volume = 0;
  double area = 0;
  Point net_area{};
};

inline BodyMeasures measures_of(const Grid& grid, const std::shared_ptr<const Shape>& shape) {
  const std::vector<Solid> solids{{"body", shape}};
  const geometry::CutCells cut = cut_cells(grid, solids);
  BodyMeasures measures;
  geometry::for_each_cell(grid.whole(), [&](const Index3& cell) { measures.volume += cut.owner(cell); });
  for (const geometry::GasVolume& volume : cut.volumes()) {
    measures.volume += 1 - volume.size;
    for (const geometry::WallPatch& wall : volume.walls) {
      measures.area += geometry::length(wall.area);
      measures.net_area = geometry::operator+(measures.net_area, wall.area);
    }
  }
  return measures;
}

}  // namespace brink::testing
