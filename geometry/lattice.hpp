// The cell centres of a grid, as shapes see them.
#pragma once

#include "geometry/vectors.hpp"

namespace brink::geometry {

class Lattice {
 public:
  explicit Lattice(const Grid& grid) : grid_(grid), resolution_{grid.dimensions, grid.smallest_spacing()} {
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      lower_[axis] = grid.lower[axis];
      spacing_[axis] = grid.spacing(axis);
    }
  }

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] int dimensions() const { return grid_.dimensions; }
  [[nodiscard]] const Resolution& resolution() const { return resolution_; }
  /// A point this near to a surface is on it, so that rounding cannot break a symmetry.
  [[nodiscard]] double margin() const { return 1e-6 * resolution_.spacing; }

  [[nodiscard]] Point centre(const Index3& cell) const {
    Point point{};
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = lower_[axis] + (static_cast<double>(cell[axis]) + 0.5) * spacing_[axis];
    return point;
  }

  [[nodiscard]] bool has(const Index3& cell) const {
    return cell[0] >= 0 && cell[0] < grid_.cells[0] && cell[1] >= 0 && cell[1] < grid_.cells[1] &&
           cell[2] >= 0 && cell[2] < grid_.cells[2];
  }

  /// The cell within the grid that it is a copy of, if the grid were periodic.
  [[nodiscard]] Index3 wrapped(Index3 cell) const {
    for (int axis = 0; axis < 3; ++axis) {
      const Index cells = grid_.cells[axis];
      if (cell[axis] < 0 || cell[axis] >= cells) cell[axis] = (cell[axis] % cells + cells) % cells;
    }
    return cell;
  }

  /// 0 along the axes that the grid lacks.
  [[nodiscard]] const Point& spacing() const { return spacing_; }
  /// The length of so many cells along each axis.
  [[nodiscard]] Point scaled(const Point& cells) const {
    return {cells[0] * spacing_[0], cells[1] * spacing_[1], cells[2] * spacing_[2]};
  }

  /// A cell's width in the direction of a unit vector.
  [[nodiscard]] double width(const Point& direction) const { return length(scaled(direction)); }

  /// It holds the block's cells, and any surface on their sides.
  [[nodiscard]] Bounds box_of(const Block& block) const {
    const Index3 last{block.offset[0] + block.cells[0] - 1, block.offset[1] + block.cells[1] - 1,
                      block.offset[2] + block.cells[2] - 1};
    const Point half = scaled({0.50003, 0.50004, 0.50005});  // unequal, to keep its edges off a diagonal wall
    return {centre(block.offset) - half, centre(last) + half};
  }

  [[nodiscard]] bool is_inside(const Shape& shape, const Index3& cell) const {
    return shape.contains(centre(cell), margin());
  }

  /// The block with more layers on every side, along the axes that the grid has.
  [[nodiscard]] Block widened(Block block, Index layers) const {
    for (int axis = 0; axis < dimensions(); ++axis) {
      block.offset[axis] -= layers;
      block.cells[axis] += 2 * layers;
    }
    return block;
  }

  /// With one more layer, as far as the grid goes.
  [[nodiscard]] Block grown(const Block& block) const { return widened(block, 1).overlap(grid_.whole()); }

  /// It holds the block's centres and the segments from them to their upper neighbours.
  [[nodiscard]] Bounds reach_of(const Block& block) const {
    Index3 last{};
    for (int axis = 0; axis < 3; ++axis)
      last[axis] = std::min(block.offset[axis] + block.cells[axis], grid_.cells[axis] - 1);
    const Bounds reach{centre(block.offset), centre(last)};
    const Point step = flattened({2 * margin(), 2 * margin(), 2 * margin()}, dimensions());
    return {reach.lower - step, reach.upper + step};
  }

  /// The cells that a shape within these bounds could claim.
  [[nodiscard]] Block cells_near(const Bounds& bounds) const {
    Block block;
    for (int axis = 0; axis < dimensions(); ++axis) {
      const auto cell_at = [&](double coordinate, double shift) {
        const double cell = std::floor((coordinate - lower_[axis]) / spacing_[axis]) + shift;
        return static_cast<Index>(std::clamp(cell, 0.0, static_cast<double>(grid_.cells[axis])));
      };
      block.offset[axis] = cell_at(bounds.lower[axis], -1);
      block.cells[axis] = cell_at(bounds.upper[axis], 2) - block.offset[axis];
    }
    return block;
  }

 private:
  Grid grid_;
  Resolution resolution_;
  Point lower_{};
  Point spacing_{};
};

inline Index3 moved(Index3 cell, int axis, Index steps) {
  cell[axis] += steps;
  return cell;
}

/// The block cut across its longest axis.
inline std::array<Block, 2> halves_of(const Block& block) {
  const auto axis = std::ranges::max_element(block.cells) - block.cells.begin();
  std::array<Block, 2> halves{block, block};
  halves[0].cells[axis] /= 2;
  halves[1].offset[axis] += halves[0].cells[axis];
  halves[1].cells[axis] -= halves[0].cells[axis];
  return halves;
}

template <class Visit>
void for_each_cell(const Block& block, const Visit& visit) {
  for (Index z = block.offset[2]; z < block.offset[2] + block.cells[2]; ++z) {
    for (Index y = block.offset[1]; y < block.offset[1] + block.cells[1]; ++y) {
      for (Index x = block.offset[0]; x < block.offset[0] + block.cells[0]; ++x) visit(Index3{x, y, z});
    }
  }
}

}  // namespace brink::geometry
