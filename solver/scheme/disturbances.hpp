// Where the gas has ever been anything but uniform. A tile whose stencils reach no such place has rates of
// exactly zero, and the same values in every copy of the state, so skipping it changes no bit of the result.
#pragma once

#include <cstdint>

#include "solver/layout.hpp"

namespace brink::solver {

/// A mark for each brick of a block's cells. Marks are never taken back.
struct Disturbances {
  static constexpr Index brick = 4;

  std::uint8_t* marks = nullptr;  ///< null if no tile is skipped
  Block bricks;
  std::uint8_t* tile_is_awake = nullptr;  ///< room for one stage's verdict on each tile, which is no smaller

  static Block bricks_of(const Layout& layout) {
    const Index3& cells = layout.cells;
    return {.cells = {divide_up(cells[0], brick), divide_up(cells[1], brick), divide_up(cells[2], brick)}};
  }

  [[nodiscard]] BRINK_PORTABLE bool are_tracked() const { return marks != nullptr; }

  /// Many threads may mark a brick at once.
  BRINK_PORTABLE void mark(const Index3& cell) const {
    const auto along = [&](int axis) {
      return static_cast<Index>(static_cast<std::size_t>(cell[axis]) / brick);
    };
    std::uint8_t* const own = marks + along(0) + bricks.cells[0] * (along(1) + bricks.cells[1] * along(2));
#ifdef __CUDA_ARCH__
    *own = 1;
#else
    if (__atomic_load_n(own, __ATOMIC_RELAXED) == 0) __atomic_store_n(own, 1, __ATOMIC_RELAXED);
#endif
  }

  /// Whether one lies within `reach` cells of a tile.
  [[nodiscard]] BRINK_PORTABLE bool are_near(const Block& tile, Index reach) const {
    Index3 first;
    Index3 last;
    for (int axis = 0; axis < 3; ++axis) {
      first[axis] = larger<Index>(tile.offset[axis] - reach, 0) / brick;
      last[axis] =
          smaller((tile.offset[axis] + tile.cells[axis] - 1 + reach) / brick, bricks.cells[axis] - 1);
    }
    int found = 0;
    for (Index z = first[2]; z <= last[2] && found == 0; ++z) {
      for (Index y = first[1]; y <= last[1]; ++y) {
        for (Index x = first[0]; x <= last[0]; ++x) found |= marks[bricks.number({x, y, z})];
      }
    }
    return found != 0;
  }
};

/// A loop body that marks each cell of a starting state that differs from the next along some axis. The loops
/// that fill the halo do the same for the cells at the block's sides.
struct MarkContrasts {
  Layout layout;
  const double* state;
  Disturbances disturbances;

  BRINK_PORTABLE void operator()(Index x, Index row) const {
    const Index3 cell = layout.cell_in_row(x, row);
    const double* const own = state + layout.place(cell);
    for (int axis = 0; axis < layout.dimensions; ++axis) {
      if (cell[axis] + 1 == layout.cells[axis]) continue;
      for (Index at = 0; at < layout.variables() * layout.size; at += layout.size) {
        if (own[at] != own[at + layout.stride[axis]]) disturbances.mark(cell);
      }
    }
  }
};

/// A loop body that decides for each tile whether a stage computes it.
struct WakeTiles {
  Disturbances disturbances;
  Tiling tiling;
  Index reach;

  BRINK_PORTABLE void operator()(Index n, Index /*column*/) const {
    disturbances.tile_is_awake[n] = disturbances.are_near(tiling.tile(n), reach) ? 1 : 0;
  }
};

}  // namespace brink::solver
