#pragma once

#include <array>
#include <vector>

#include "brink/table.hpp"

namespace brink {

using Index3 = std::array<Index, 3>;
using Point = std::array<double, 3>;

inline constexpr std::array<const char*, 3> axis_names{"x", "y", "z"};

/// A box of cells, which is a whole grid or one rank's part of it. Cells are numbered with x fastest.
struct Block {
  Index3 offset{0, 0, 0};
  Index3 cells{1, 1, 1};

  [[nodiscard]] constexpr Index size() const { return cells[0] * cells[1] * cells[2]; }
  /// The position in the whole grid of the block's n-th cell.
  [[nodiscard]] constexpr Index3 cell(Index n) const {
    return {offset[0] + n % cells[0], offset[1] + n / cells[0] % cells[1],
            offset[2] + n / (cells[0] * cells[1])};
  }
  /// The inverse of cell().
  [[nodiscard]] constexpr Index number(const Index3& cell) const {
    return cell[0] - offset[0] + cells[0] * (cell[1] - offset[1] + cells[1] * (cell[2] - offset[2]));
  }
  /// One of the nearly equal parts that result from cutting each axis into `parts`.
  [[nodiscard]] Block part(const Index3& position, const Index3& parts) const;
  /// The cells that are in both blocks, which may be none.
  [[nodiscard]] Block overlap(const Block& other) const;
  [[nodiscard]] constexpr bool contains(const Index3& cell) const {
    const auto spans = [&](int axis) {
      return cell[axis] >= offset[axis] && cell[axis] < offset[axis] + cells[axis];
    };
    return spans(0) && spans(1) && spans(2);
  }
  bool operator==(const Block&) const = default;
};

/// A uniform grid whose points sit at cell centres. Axes beyond `dimensions` have one cell.
struct Grid {
  int dimensions = 1;
  Index3 cells{1, 1, 1};
  Point lower{0, 0, 0};
  Point upper{1, 1, 1};

  [[nodiscard]] Block whole() const { return {.cells = cells}; }
  [[nodiscard]] Index size() const { return whole().size(); }
  [[nodiscard]] double spacing(int axis) const {
    return (upper[axis] - lower[axis]) / static_cast<double>(cells[axis]);
  }
  /// Whether the coordinate lies between the grid's ends along that axis, or on one.
  [[nodiscard]] bool spans(int axis, double coordinate) const {
    return coordinate >= lower[axis] && coordinate <= upper[axis];
  }
  [[nodiscard]] double smallest_spacing() const;
  /// A cell's length, area or volume.
  [[nodiscard]] double cell_volume() const;
  /// Zero along the axes that the grid lacks.
  [[nodiscard]] Point centre(const Index3& cell) const;
  /// All cell centres, in columns x, y, z.
  [[nodiscard]] Table centres() const;
  bool operator==(const Grid&) const = default;
};

/// One value for each cell of a block of a grid.
struct Field {
  Grid grid;
  Block block;
  std::vector<double> values;

  static Field zeros(const Grid& grid, const Block& block);
  [[nodiscard]] Point centre(Index n) const { return grid.centre(block.cell(n)); }
};

}  // namespace brink
