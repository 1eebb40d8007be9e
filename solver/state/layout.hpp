#pragma once

#include <algorithm>
#include <array>

#include "brink/field.hpp"
#include "platform/device/portable.hpp"
#include "solver/physics/medium.hpp"
#include "solver/state/numbers.hpp"

namespace brink::solver {

inline constexpr int most_variables = 5 + most_carried;

// An index that is known only at run time would move a GPU thread's array from its registers to memory.
BRINK_PORTABLE Index along(const Index3& values, Index axis) {
  const Index beyond_x = axis == 1 ? values[1] : values[2];
  return axis == 0 ? values[0] : beyond_x;
}

BRINK_PORTABLE Index3 replaced(const Index3& values, Index axis, Index value) {
  return {axis == 0 ? value : values[0], axis == 1 ? value : values[1], axis == 2 ? value : values[2]};
}

/// The next cell but so many along an axis.
BRINK_PORTABLE Index3 moved(const Index3& cell, Index axis, Index distance) {
  return replaced(cell, axis, along(cell, axis) + distance);
}

/// Sides are numbered x lower, x upper, y lower and so on.
BRINK_PORTABLE int outward(int side) {
  return side % 2 == 0 ? -1 : 1;
}

inline Block grown(Block block, Index margin) {
  for (int axis = 0; axis < 3; ++axis) {
    block.offset[axis] -= margin;
    block.cells[axis] += 2 * margin;
  }
  return block;
}

/// Where a block's cells and the halo around them lie in memory. Each variable is an array of its own, with
/// x fastest. Cells are named relative to the block, so halo cells have coordinates below 0 or past `cells`.
struct Layout {
  int dimensions = 1;
  int halo = 0;
  int variable_count = 3;
  bool is_single = false;  ///< whether the state and the memories are FP32
  Index3 cells{};
  Index3 stride{};
  Index origin = 0;  ///< The place of cell (0, 0, 0).
  Index size = 0;    ///< The length of one variable's array.

  static Layout of(const Block& block, int dimensions, int halo, bool is_single = false, int carried = 0) {
    const Index line = is_single ? 32 : 16;  // each row's first cell starts a 128-byte line
    Layout layout{.dimensions = dimensions,
                  .halo = halo,
                  .variable_count = dimensions + 2 + carried,
                  .is_single = is_single,
                  .cells = block.cells,
                  .origin = line - halo};
    Index extent = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const Index margin = axis < dimensions ? halo : 0;
      layout.stride[axis] = extent;
      layout.origin += margin * extent;
      extent = round_up(extent * (block.cells[axis] + 2 * margin), line);
    }
    layout.size = extent + (is_single ? 2 : 1) * line;  // FP32 loops read whole vectors past a row's end
    return layout;
  }

  [[nodiscard]] BRINK_PORTABLE int variables() const { return variable_count; }
  /// The number of that variable.
  [[nodiscard]] BRINK_PORTABLE int energy() const { return dimensions + 1; }
  [[nodiscard]] double bytes_of(int arrays) const {
    return arrays * static_cast<double>(Numbers{.is_single = is_single}.bytes(size));
  }
  [[nodiscard]] BRINK_PORTABLE Block interior() const { return {.cells = cells}; }
  [[nodiscard]] BRINK_PORTABLE Index row(Index y, Index z) const { return y * stride[1] + z * stride[2]; }
  [[nodiscard]] BRINK_PORTABLE Index place(const Index3& cell) const {
    return origin + cell[0] + row(cell[1], cell[2]);
  }

  /// Loops over all cells take them in rows along x.
  [[nodiscard]] BRINK_PORTABLE Index rows() const { return cells[1] * cells[2]; }
  /// No memory holds 2³² rows.
  [[nodiscard]] BRINK_PORTABLE Index3 cell_in_row(Index x, Index row) const {
    const auto number = static_cast<unsigned>(row);
    const auto in_a_plane = static_cast<unsigned>(cells[1]);
    return {x, number % in_a_plane, number / in_a_plane};
  }

  [[nodiscard]] BRINK_PORTABLE int sides() const { return 2 * dimensions; }
  /// The halo cells beyond a side. Stencils run along the axes, so it leaves out the corners.
  [[nodiscard]] BRINK_PORTABLE Block beyond(int side) const {
    return layer(side / 2, side % 2 == 0 ? -halo : cells[side / 2]);
  }
  /// The interior cells that are a neighbour's halo.
  [[nodiscard]] BRINK_PORTABLE Block within(int side) const {
    return layer(side / 2, side % 2 == 0 ? 0 : cells[side / 2] - halo);
  }
  [[nodiscard]] BRINK_PORTABLE Block layer(int axis, Index first) const {
    return {.offset = replaced(Index3{}, axis, first), .cells = replaced(cells, axis, halo)};
  }
  [[nodiscard]] Index largest_layer() const {
    Index most = 0;
    for (int axis = 0; axis < dimensions; ++axis) most = std::max(most, layer(axis, 0).size());
    return most;
  }

  /// The inverse of place(), for interior cells.
  [[nodiscard]] Index3 cell_at(Index place) const {
    const Index offset = place - origin;
    return {offset % stride[1], offset % stride[2] / stride[1], offset / stride[2]};
  }

  template <class Eq, class Offset>
  BRINK_PORTABLE Eq::State load(const Eq::Real* state, Offset place) const {
    typename Eq::State q;
    unrolled<Eq::variables>([&]<int V>() { q[V] = (state + V * size)[place]; });
    return q;
  }
  template <class Eq>
  [[nodiscard]] BRINK_PORTABLE Eq::State load(const Numbers& state, Index place) const {
    return load<Eq>(state.as<typename Eq::Real>(), place);
  }
};

/// Cuts a region into tiles of one shape, but for smaller ones at its far ends.
struct Tiling {
  Block region;
  Index3 shape;
  Block tiles;

  static Tiling of(const Block& region, const Index3& shape) {
    Tiling tiling{.region = region, .shape = shape, .tiles = {}};
    for (int axis = 0; axis < 3; ++axis)
      tiling.tiles.cells[axis] = divide_up(region.cells[axis], shape[axis]);
    return tiling;
  }
  [[nodiscard]] BRINK_PORTABLE Block tile(Index n) const {
    Block block{.offset = tiles.cell(n)};
    for (int axis = 0; axis < 3; ++axis) {
      const Index skipped = block.offset[axis] * shape[axis];
      block.offset[axis] = region.offset[axis] + skipped;
      block.cells[axis] = smaller(shape[axis], region.cells[axis] - skipped);
    }
    return block;
  }
};

}  // namespace brink::solver
