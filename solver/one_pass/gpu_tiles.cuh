// How the GPU cuts a region for an FP32 stage. A tile is a part of a plane, which marches along the last
// axis. A 1D grid has one plane.
#pragma once

#include "solver/gpu/threads.cuh"
#include "solver/state/disturbances.hpp"

namespace brink::solver::cuda {

__device__ inline PlaceSet::Word word_of_lane(const PlaceSet::Word& own, int other) {
  return {__shfl_sync(~0U, own.members, other), __shfl_sync(~0U, own.first_number, other)};
}

/// Offsets of 32 bits keep the compiler from holding a pointer for each variable in registers.
template <class Eq>
__device__ Eq::State cell_at(const typename Eq::Real* state, const Layout& layout, unsigned place,
                             const typename Eq::Frame& frame = {0}) {
  typename Eq::State q;
  unrolled<Eq::variables>([&]<int V>() {
    q[V] = state[place + frame.template variable<V>() * static_cast<unsigned>(layout.size)];
  });
  return q;
}

/// A box of cells in 32 bits. y counts only in 3D, and z runs along the march.
struct Box {
  int x;
  int y;
  int z;
  int width;
  int height;
  int depth;
};

template <int Dim>
struct Marches {
  Box region;
  int depth;  ///< of a tile
  unsigned origin;
  int y_stride;
  int z_stride;

  Marches(const Layout& layout, const Block& block, int tile_depth)
      : region{0,
               0,
               Dim > 1 ? static_cast<int>(block.offset[Dim - 1]) : 0,
               static_cast<int>(block.cells[0]),
               Dim > 2 ? static_cast<int>(block.cells[1]) : 1,
               Dim > 1 ? static_cast<int>(block.cells[Dim - 1]) : 1},
        depth(tile_depth),
        origin(layout.origin),
        y_stride(Dim > 2 ? layout.stride[1] : 0),
        z_stride(Dim > 1 ? layout.stride[Dim - 1] : 0) {}

  [[nodiscard]] __device__ unsigned place(int x, int y, int z) const {
    return origin + x + y * y_stride + z * z_stride;
  }
  /// In a tile's first plane. Past the halo, cells are repeated; their faces are found, but never used.
  [[nodiscard]] __device__ unsigned place_near(const Box& tile, int2 cell, int halo) const {
    return place(smaller(tile.x + cell.x, region.width + halo - 1),
                 smaller(tile.y + cell.y, region.height + halo - 1), tile.z);
  }
  /// In the layout's coordinates.
  [[nodiscard]] __device__ static Index3 cell(int x, int y, int z) {
    return {x, Dim > 2 ? y : z, Dim > 2 ? z : 0};
  }

  /// The tile of that number, among those that cover a plane of that many. Its size may be 0 or less.
  [[nodiscard]] __device__ Box tile(unsigned number, int width, int height, uint2 across) const {
    const auto x = static_cast<int>(number % across.x) * width;
    const auto y = static_cast<int>(number / across.x % across.y) * height;
    const auto z = static_cast<int>(number / across.x / across.y) * depth;
    return {x,
            y,
            region.z + z,
            smaller(width, region.width - x),
            smaller(height, region.height - y),
            smaller(depth, region.depth - z)};
  }

  /// Whether this thread's share of the bricks within reach of a box has a mark.
  [[nodiscard]] __device__ static bool sees_mark(const BrickMarks& bricks, const Box& box, int reach,
                                                 unsigned share, unsigned shares) {
    const Index3 size = cell(box.width, box.height, box.depth);
    const Block near =
        bricks.around({cell(box.x, box.y, box.z), {size[0], size[1], larger<Index>(size[2], 1)}}, reach);
    const auto row = static_cast<unsigned>(near.cells[0]);
    const auto rows = static_cast<unsigned>(near.cells[1]);
    const auto count = static_cast<unsigned>(near.size());
    unsigned found = 0;
    for (unsigned n = share; n < count; n += shares) {
      found |= bricks.marks[bricks.bricks.number(
          {near.offset[0] + n % row, near.offset[1] + n / row % rows, near.offset[2] + n / row / rows})];
    }
    return found != 0;
  }
};

}  // namespace brink::solver::cuda
