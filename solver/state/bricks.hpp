#pragma once

#include <cstdint>

#include "solver/state/layout.hpp"

namespace brink::solver {

/// A mark for each brick of a block's cells.
struct BrickMarks {
  static constexpr Index brick = 4;

  std::uint8_t* marks = nullptr;
  Block bricks;

  static Block bricks_of(const Layout& layout) {
    const Index3& cells = layout.cells;
    return {.cells = {divide_up(cells[0], brick), divide_up(cells[1], brick), divide_up(cells[2], brick)}};
  }

  [[nodiscard]] BRINK_PORTABLE std::uint8_t& mark_of(const Index3& cell) const {
    const auto brick_along = [&](int axis) {
      return static_cast<Index>(static_cast<std::size_t>(cell[axis]) / brick);
    };
    return marks[brick_along(0) + bricks.cells[0] * (brick_along(1) + bricks.cells[1] * brick_along(2))];
  }

  /// The bricks within `reach` cells of a tile.
  [[nodiscard]] BRINK_PORTABLE Block around(const Block& tile, Index reach) const {
    Block near;
    for (int axis = 0; axis < 3; ++axis) {
      near.offset[axis] = larger<Index>(tile.offset[axis] - reach, 0) / brick;
      const Index end = divide_up(tile.offset[axis] + tile.cells[axis] + reach, brick);
      near.cells[axis] = smaller(end, bricks.cells[axis]) - near.offset[axis];
    }
    return near;
  }

  [[nodiscard]] BRINK_PORTABLE Index marks_in(const Block& some) const {
    Index count = 0;
    for (Index z = 0; z < some.cells[2]; ++z) {
      for (Index y = 0; y < some.cells[1]; ++y) {
        const std::uint8_t* const row =
            marks + bricks.number({some.offset[0], some.offset[1] + y, some.offset[2] + z});
        for (Index x = 0; x < some.cells[0]; ++x) count += row[x];
      }
    }
    return count;
  }
};

}  // namespace brink::solver
