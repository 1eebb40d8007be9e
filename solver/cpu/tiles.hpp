// How the CPU cuts a region into tiles, and a tile into planes whose sweeps stay in cache.
#pragma once

#include <cstdint>
#include <vector>

#include "solver/state/layout.hpp"

namespace brink::solver::cpu {

template <int Dim>
inline constexpr Index3 tile_shape = std::array<Index3, 3>{{{512, 1, 1}, {64, 32, 1}, {64, 16, 16}}}[Dim - 1];

/// With tiles of nearly equal size, none larger than `largest`, whose rows are whole vectors.
inline Tiling even_tiling(const Block& region, Index3 largest) {
  for (int axis = 0; axis < 3; ++axis)
    largest[axis] = divide_up(region.cells[axis], divide_up(region.cells[axis], largest[axis]));
  largest[0] = round_up<Index>(largest[0], 16);
  return Tiling::of(region, largest);
}

/// Room that starts a cache line, or every vector would lie in two.
template <class T>
T* at_least(std::vector<T>& storage, Index size) {
  constexpr Index line = 64 / sizeof(T);
  if (std::ssize(storage) < size + line) storage.resize(size + line);
  return storage.data() + (line - reinterpret_cast<std::uintptr_t>(storage.data()) % 64 / sizeof(T));
}

/// A plane of a tile, with the halo at both ends of the swept axis. Its rows run along x, and
/// follow each other along the swept axis, or else along y. A face is stored where its stencil starts.
struct Sweep {
  int axis;
  Index first;       ///< the place in a state of the first cell, which lies in the halo
  Index lower;       ///< the place of the cell below the first face
  Index row_stride;  ///< in a state
  Index length;
  Index rows;
  Index face_length;
  Index face_rows;
  Index pitch;
  Index size;  ///< of one variable's array

  Sweep(const Layout& layout, const Block& plane, int swept_axis)
      : axis(swept_axis),
        first(layout.place(plane.offset) - layout.halo * layout.stride[axis]),
        lower(layout.place(plane.offset) - layout.stride[axis]),
        row_stride(layout.stride[std::max(axis, 1)]),
        length(plane.cells[0]),
        rows(plane.cells[std::max(axis, 1)]),
        face_length(length),
        face_rows(rows) {
    (axis == 0 ? length : rows) += Index{2} * layout.halo;
    (axis == 0 ? face_length : face_rows) += 1;
    // Odd numbers of cache lines, or a stencil's cells would all compete for one set of the cache.
    const Index line = layout.is_single ? 16 : 8;
    pitch = axis == 0 || length < 2 * line ? length : (divide_up(length, line) | 1) * line;
    size = ((divide_up(pitch * rows, line) + (layout.is_single ? 1 : 0)) | 1) * line;
  }

  [[nodiscard]] Index step() const { return axis == 0 ? 1 : pitch; }
  /// A row's first face, as a PlaceSet knows it.
  [[nodiscard]] Index face_at(const Layout& layout, Index row) const {
    return axis * layout.size + lower + layout.stride[axis] + row * row_stride;
  }
  /// From the first face to the last, with the gaps between rows.
  [[nodiscard]] Index span_of_faces() const { return (face_rows - 1) * pitch + face_length; }
};

/// Visits the rows along x of a box of cells.
template <class Visit>
void for_each_row(const Index3& cells, const Visit& visit) {
  for (Index z = 0; z < cells[2]; ++z) {
    for (Index y = 0; y < cells[1]; ++y) visit(y, z);
  }
}

}  // namespace brink::solver::cpu
