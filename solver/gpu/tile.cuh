// How the GPU cuts a stage into tiles, one for each block. A tile is swept as 32 lines of 16 cells: lane n of
// every warp takes line n, and warp v takes variable v. So one piece of code serves every axis.
#pragma once

#include <array>

#include "solver/gpu/threads.cuh"
#include "solver/state/runge_kutta.hpp"

namespace brink::solver::cuda {

inline constexpr int edge = 16;
inline constexpr int line_count = warp_size;

/// A plane is 16 × 16 cells, swept along x by half of the lines and along y by the others; in 1D, all lines
/// follow each other along x. In 3D, a pass of 16 × 2 × 16 cells along z comes first, and leaves its rates
/// for the planes.
enum class Pass { depth, plane };

/// The tiles that are skipped or computed together.
template <int Dim>
Index3 cube_shape() {
  return {Dim == 1 ? edge * line_count : edge, Dim > 1 ? edge : 1, Dim > 2 ? edge : 1};
}

/// What a kernel is to do.
struct Launch {
  std::array<Stage<double>, 2> stages;  ///< of an even and an odd step that last 1
  Tiling cubes;
  Index first;  ///< the place of the region's first cell
};

/// Where a line lies, in offsets from its tile's first cell.
struct Course {
  int axis;
  int start;
  int step;
  int length;  ///< 0 past the region's end
};

/// Where this block's tile lies in a state. Offsets from its first cell take 32 bits.
template <int Dim, Pass Which>
struct Tile {
  static constexpr bool is_depth = Which == Pass::depth;

  const Launch& launch;
  std::array<unsigned, 3> skipped{};  ///< the region's cells before the tile
  Index first;
  std::array<int, 3> cells{1, 1, 1};
  int y_stride;
  int z_stride;

  /// A depth pass's blocks go along z before y, so that tiles that share their halos are close in time.
  __device__ Tile(const Layout& layout, const Launch& of)
      : launch(of),
        first(launch.first),
        y_stride(Dim == 1 ? edge : static_cast<int>(layout.stride[1])),
        z_stride(Dim == 3 ? static_cast<int>(layout.stride[2]) : 0) {
    const std::array<unsigned, 3> position{blockIdx.x, is_depth ? blockIdx.z : blockIdx.y,
                                           is_depth ? blockIdx.y : blockIdx.z};
    const std::array<int, 3> shape{Dim == 1 ? edge * line_count : edge, is_depth ? 2 : edge,
                                   is_depth ? edge : 1};
    const std::array<int, 3> stride{1, y_stride, z_stride};
    unrolled<Dim>([&]<int D>() {
      skipped[D] = position[D] * shape[D];
      cells[D] = smaller(shape[D], static_cast<int>(launch.cubes.region.cells[D] - skipped[D]));
      first += Index{static_cast<int>(skipped[D])} * stride[D];
    });
  }

  [[nodiscard]] __device__ Index cube() const {
    return launch.cubes.tiles.number({blockIdx.x, skipped[1] / edge, skipped[2] / edge});
  }

  /// Of a plane's cell, in the layout's coordinates.
  [[nodiscard]] __device__ Index3 cell(int x, int y) const {
    const Index3& offset = launch.cubes.region.offset;
    if (Dim == 1) return {offset[0] + skipped[0] + x + Index{edge} * y};
    return {offset[0] + skipped[0] + x, offset[1] + skipped[1] + y, offset[2] + skipped[2]};
  }

  /// The bits that any of its bricks has. A whole warp asks.
  [[nodiscard]] __device__ unsigned marks_of(const BrickMarks& bricks, const Layout& layout) const {
    if (bricks.marks == nullptr) return 0;
    constexpr int across = is_depth ? 2 : 1;
    constexpr int brick = BrickMarks::brick;
    constexpr int row = Dim == 1 ? line_count : edge / brick;
    unsigned found = 0;
    for (int n = lane(); n < (Dim == 1 ? edge * line_count / brick : row * row); n += line_count) {
      Index3 own = cell(0, 0);
      own[0] += BrickMarks::brick * (Dim == 1 ? n : n % row);
      if (Dim > 1) own[across] += BrickMarks::brick * (n / row);
      if (own[0] < layout.cells[0] && own[across] < layout.cells[across]) found |= bricks.mark_of(own);
    }
    return __reduce_or_sync(~0U, found);
  }

  /// In a plane, whose rows in 1D follow each other.
  [[nodiscard]] __device__ bool contains(int x, int y) const {
    return Dim == 1 ? x + edge * y < cells[0] : x < cells[0] && y < cells[1];
  }

  /// In 2D and 3D, a line beside the region takes the course of the last within it.
  [[nodiscard]] __device__ Course course(int line) const {
    const int half = line / edge;
    const int n = line % edge;
    if constexpr (Dim == 1) {
      return {0, edge * line, 1, larger(0, smaller(edge, cells[0] - edge * line))};
    } else if constexpr (is_depth) {
      return {2, smaller(n, cells[0] - 1) + smaller(half, cells[1] - 1) * y_stride, z_stride,
              contains(n, half) ? cells[2] : 0};
    } else {
      const int lines = half == 0 ? cells[1] : cells[0];
      const int length = half == 0 ? cells[0] : cells[1];
      return {half, smaller(n, lines - 1) * (half == 0 ? y_stride : 1), half == 0 ? 1 : y_stride,
              n < lines ? length : 0};
    }
  }
};

}  // namespace brink::solver::cuda
