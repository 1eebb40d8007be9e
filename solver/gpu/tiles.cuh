// How the GPU cuts a region into tiles, one for each block, and lays a tile out in shared memory.
#pragma once

#include <array>

#include "solver/layout.hpp"

namespace brink::solver::cuda {

/// A cube of cells, so that one piece of code sweeps every axis. Shared memory holds a row for each position
/// along the swept axis, and in it each variable of each line of cells; a stencil is then a column, and
/// neighbouring threads never share a bank.
template <int Dim, int R, int Edge, int Threads>
struct Tile {
  static constexpr int dimensions = Dim;
  static constexpr int halo = R;
  static constexpr int edge = Edge;
  static constexpr int lines = std::array<int, 3>{1, edge, square(edge)}[Dim - 1];
  static constexpr int row = (Dim + 2) * lines;
  static constexpr int pitch = row | 1;  // odd, so that threads along the swept axis differ in bank too
  static constexpr int split_size = (edge + 2 * R) * pitch;
  static constexpr int face_size = (edge + 1) * pitch;
  static constexpr int shared_bytes = (2 * split_size + face_size) * sizeof(double);

  static constexpr int threads = Threads;
  static constexpr int cells_each = edge * lines / threads;

  /// Where this thread's n-th cell lies in the tile.
  __device__ static std::array<int, 3> cell(int n) {
    const auto number = threadIdx.x + n * threads;
    return {static_cast<int>(number % edge), static_cast<int>(number / edge % edge),
            static_cast<int>(number / square(edge))};
  }

  /// The place in shared memory of a cell's lower face across an axis.
  __device__ static int lower_face(const std::array<int, 3>& cell, int axis) {
    int at = 0;
    int line_stride = 1;
    unrolled<Dim>([&]<int D>() {
      at += cell[D] * (D == axis ? pitch : line_stride);
      line_stride *= D == axis ? 1 : edge;
    });
    return at;
  }

  /// The position and line of one of `Rows` × lines items. Successive items are neighbours along x, whose
  /// states lie together.
  template <unsigned Rows>
  __device__ static std::array<int, 2> item(unsigned number, int axis) {
    return {static_cast<int>(axis == 0 ? number % Rows : number / lines),
            static_cast<int>(axis == 0 ? number / Rows : number % lines)};
  }
};

/// Where this block's tile lies in a state. Offsets from its first cell take 32 bits.
template <class T>
struct Patch {
  Index first;
  std::array<int, 3> cells{1, 1, 1};  ///< fewer than an edge at the region's end
  std::array<int, 3> stride{};

  __device__ Patch(const Layout& layout, const Block& region) : first(layout.place(region.offset)) {
    const std::array<unsigned, 3> position{blockIdx.x, blockIdx.y, blockIdx.z};
    unrolled<T::dimensions>([&]<int D>() {
      const auto corner = Index{position[D]} * T::edge;
      stride[D] = D == 0 ? 1 : static_cast<int>(layout.stride[D]);
      first += corner * stride[D];
      cells[D] = static_cast<int>(std::min(Index{T::edge}, region.cells[D] - corner));
    });
  }

  [[nodiscard]] __device__ bool contains(const std::array<int, 3>& cell) const {
    return cell[0] < cells[0] && cell[1] < cells[1] && cell[2] < cells[2];
  }
  [[nodiscard]] __device__ int offset(const std::array<int, 3>& cell) const {
    return cell[0] + cell[1] * stride[1] + cell[2] * stride[2];
  }

  /// Of a cell on one of the lines along an axis. Past the region's end and its halo, it repeats the last
  /// cell: those faces are computed, but never used.
  [[nodiscard]] __device__ int offset(int axis, int position, unsigned line) const {
    int sum = 0;
    unrolled<T::dimensions>([&]<int D>() {
      const int along = min(position, cells[D] + T::halo - 1);
      const int across = min(static_cast<int>(line % T::edge), cells[D] - 1);
      sum += (D == axis ? along : across) * stride[D];
      line /= D == axis ? 1 : T::edge;
    });
    return sum;
  }
};

}  // namespace brink::solver::cuda
