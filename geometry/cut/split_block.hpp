#pragma once

#include "geometry/cut/split_cell.hpp"

namespace brink::geometry {

/// A block's cells, of which those near a surface are split.
struct SplitBlock {
  /// The scene must outlive this. The block may go on past periodic sides only.
  SplitBlock(const Scene& whole_scene, const Block& cells);

  const Scene* scene;
  Lattice lattice;
  Block block;
  std::vector<Owner> owners;  ///< of the cells that are all solid
  std::vector<SplitCell> split_cells;
  std::vector<std::int32_t> numbers;  ///< For each cell, they count the split ones from 1.

  [[nodiscard]] const SplitCell* split_at(const Index3& cell) const {
    const std::int32_t number = block.contains(cell) ? numbers[block.number(cell)] : 0;
    return number > 0 ? &split_cells[number - 1] : nullptr;
  }
  [[nodiscard]] bool is_past_grid(const Index3& cell, int axis) const {
    return !scene->is_periodic[axis] && (cell[axis] < 0 || cell[axis] >= scene->grid.cells[axis]);
  }
  /// One that is not split, as a single piece.
  [[nodiscard]] SplitCell whole_cell(const Index3& cell) const;
};

inline Index3 beside(const Index3& cell, int side) {
  return side == Contact::within ? cell : moved(cell, side / 2, side % 2 == 0 ? -1 : 1);
}

}  // namespace brink::geometry
