#pragma once

#include "solver/state/layout.hpp"

namespace brink::solver {

/// The interior cells at one side of a block, and where the halo cells beyond them lie: in a state, and among
/// the entries of the side's table.
struct SideCells {
  struct One {
    Index3 cell;
    Index place;
    Index entry;  ///< of the first halo cell beyond it
  };

  int axis = 0;
  Index count = 0;
  Index entries = 0;
  One first{};
  /// Outwards, from one layer to the next.
  Index step = 0;
  Index entry_step = 0;
  /// Along the other two axes.
  Index width = 1;
  std::array<Index, 2> strides{};
  std::array<Index, 2> entry_strides{};

  static SideCells of(const Layout& layout, int side) {
    const int axis = side / 2;
    const std::array others{axis == 0 ? 1 : 0, axis == 2 ? 1 : 2};
    const Block halo = layout.beyond(side);
    const Index3 cell = replaced({}, axis, side % 2 == 0 ? 0 : layout.cells[axis] - 1);
    const auto entry_stride = [&](int along) { return halo.number(moved(halo.offset, along, 1)); };
    return {.axis = axis,
            .count = halo.size() / layout.halo,
            .entries = halo.size(),
            .first = {cell, layout.place(cell), halo.number(moved(cell, axis, outward(side)))},
            .step = outward(side) * layout.stride[axis],
            .entry_step = outward(side) * entry_stride(axis),
            .width = layout.cells[others[0]],
            .strides = {layout.stride[others[0]], layout.stride[others[1]]},
            .entry_strides = {entry_stride(others[0]), entry_stride(others[1])}};
  }

  [[nodiscard]] BRINK_PORTABLE One operator[](Index n) const { return at(n % width, n / width); }
  [[nodiscard]] BRINK_PORTABLE One of_cell(const Index3& cell) const {
    return at(axis == 0 ? cell[1] : cell[0], axis == 2 ? cell[1] : cell[2]);
  }

 private:
  [[nodiscard]] BRINK_PORTABLE One at(Index a, Index b) const {
    const Index across = axis == 0 ? a : b;
    return {
        {axis == 0 ? first.cell[0] : a, axis == 1 ? first.cell[1] : across, axis == 2 ? first.cell[2] : b},
        first.place + a * strides[0] + b * strides[1],
        first.entry + a * entry_strides[0] + b * entry_strides[1]};
  }
};

}  // namespace brink::solver
