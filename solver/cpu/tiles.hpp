// How the CPU cuts a region into tiles that stay in cache, and lays out one tile's sweep along an axis.
#pragma once

#include <vector>

#include "solver/layout.hpp"

namespace brink::solver::cpu {

template <int Dim>
inline constexpr Index3 tile_shape = std::array<Index3, 3>{{{512, 1, 1}, {64, 32, 1}, {32, 16, 16}}}[Dim - 1];

/// With tiles of nearly equal size, none larger than `largest`.
inline Tiling even_tiling(const Block& region, Index3 largest) {
  for (int axis = 0; axis < 3; ++axis)
    largest[axis] = divide_up(region.cells[axis], divide_up(region.cells[axis], largest[axis]));
  return Tiling::of(region, largest);
}

template <class T>
T* at_least(std::vector<T>& storage, Index size) {
  if (std::ssize(storage) < size) storage.resize(size);
  return storage.data();
}

/// A tile's cells with `width` more at both ends of one axis. Unless that axis is x, it varies slowest, so
/// that the faces across it form one unbroken run. A face is stored where its stencil starts.
struct Sweep {
  int axis;
  Index3 cells;
  Index3 faces;
  Index3 stride;
  Index size;

  Sweep(const Index3& tile_cells, int swept_axis, int width)
      : axis(swept_axis), cells(tile_cells), faces(tile_cells) {
    cells[axis] += Index{2} * width;
    faces[axis] += 1;
    stride = {1, cells[0], cells[0] * cells[1]};
    size = cells[0] * cells[1] * cells[2];
    if (axis == 0) return;
    // An odd number of cache lines, or a stencil's cells would all compete for one set of the cache.
    constexpr Index line = 8;
    stride[3 - axis] = cells[0];
    stride[axis] = (divide_up(cells[0] * cells[3 - axis], line) | 1) * line;
    size = stride[axis] * cells[axis];
  }
  [[nodiscard]] Index step() const { return stride[axis]; }
  [[nodiscard]] Index row(Index y, Index z) const { return y * stride[1] + z * stride[2]; }
};

/// Visits the rows along x of a box of cells.
template <class Visit>
void for_each_row(const Index3& cells, const Visit& visit) {
  for (Index z = 0; z < cells[2]; ++z) {
    for (Index y = 0; y < cells[1]; ++y) visit(y, z);
  }
}

}  // namespace brink::solver::cpu
