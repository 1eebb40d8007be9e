// A tile's lines and their faces in shared memory. Each array holds a row for each position along the lines,
// so that the lanes of a warp never share a bank.
#pragma once

#include "solver/gpu/tile.cuh"
#include "solver/scheme/line.hpp"
#include "solver/system.hpp"

namespace brink::solver::cuda {

/// Odd, so that lanes that follow one line differ in bank too.
inline constexpr int pitch = line_count + 1;
inline constexpr int faces_in_a_line = edge + 1;

template <int Dim>
inline constexpr int threads = (Dim + 2) * line_count;

/// The fluxes through the faces, in their frame. Face n lies below cell n.
template <int ArraySize>
struct Faces {
  double* first;

  [[nodiscard]] __device__ double& at(int slot, int face, int line) const {
    return first[slot * ArraySize + face * pitch + line];
  }
};

/// Position n of a line holds its cell n − R.
template <int Dim, int R, class Value, bool WithSound>
struct Lines {
  using Cells = Line<Dim, Value, int>;
  static constexpr int rows = edge + 2 * R;
  static constexpr int array_size = rows * pitch;
  static constexpr int size = (WithSound ? Cells::arrays : Cells::arrays_without_sound) * array_size;

  Value* first;

  [[nodiscard]] __device__ Cells line(int number, int position = 0) const {
    return {.first = first + number + position * pitch, .step = pitch, .array_stride = array_size};
  }

  /// Past the region's end and its halo, cells are repeated: those faces are computed, but never used.
  __device__ void load(const System& system, const double* state, const Tile<Dim>& tile) const {
    if constexpr (Dim == 1) {
      load_items<line_count * rows>(
          system, state + tile.first,
          [&](int n) { return smaller(n / rows * edge + n % rows - R, tile.cells[0] + R - 1); },
          [&](int n, const Cell& cell) { set<0>(n / rows, n % rows, cell); });
    } else if (tile.is_depth) {
      const Course course = tile.course(lane());
      const int start = course.length > 0 ? course.start : 0;
      load_items<line_count * rows>(
          system, state + tile.first,
          [&](int n) { return start + smaller(n / line_count - R, tile.cells[2] + R - 1) * course.step; },
          [&](int n, const Cell& cell) { set<Dim - 1>(lane(), n / line_count, cell); });
    } else {
      load_plane(system, state, tile);
    }
  }

 private:
  struct Cell {
    Conserved<Dim> q;
    Primitive<Dim> w;
    double sound_speed;
  };

  template <int Axis>
  __device__ void set(int number, int position, const Cell& cell) const {
    line(number).template set<Axis>(position, cell.q, cell.w);
    if constexpr (WithSound) line(number).sound_speed(position) = Value(cell.sound_speed);
  }

  /// Its cells are loaded once for both axes: first the lines along x, then the halos across y.
  __device__ void load_plane(const System& system, const double* state, const Tile<Dim>& tile) const {
    const auto place_of = [](unsigned n) -> std::array<int, 2> {
      if (n < edge * rows) return {static_cast<int>(n % rows) - R, static_cast<int>(n / rows)};
      const int row = static_cast<int>(n / edge) - rows;
      return {static_cast<int>(n % edge), row < R ? row - R : row - R + edge};
    };
    load_items<edge*(rows + 2 * R)>(
        system, state + tile.first,
        [&](int n) {
          const auto [x, y] = place_of(n);
          const int row = smaller(y, tile.cells[1] + R - 1);
          const bool is_corner = y >= tile.cells[1] || y < 0;  // which no loop fills
          const int column =
              is_corner ? larger(0, smaller(x, tile.cells[0] - 1)) : smaller(x, tile.cells[0] + R - 1);
          return column + row * tile.y_stride;
        },
        [&](int n, const Cell& cell) {
          const auto [x, y] = place_of(n);
          if (n < edge * rows) set<0>(y, x + R, cell);
          if (x >= 0 && x < edge) set<Dim == 1 ? 0 : 1>(edge + x, y + R, cell);
        });
  }

  /// All of a thread's loads are in flight together.
  template <int Count, class Offset, class Store>
  __device__ static void load_items(const System& system, const double* origin, const Offset& offset_of,
                                    const Store& store) {
    constexpr int rounds = divide_up(Count, threads<Dim>);
    const auto item = [](int round) { return static_cast<int>(threadIdx.x) + round * threads<Dim>; };
    const auto exists = [&](int round) { return round < rounds - 1 || item(round) < Count; };
    std::array<Conserved<Dim>, rounds> q;
    unrolled<rounds>([&]<int N>() {
      if (exists(N)) q[N] = system.layout.load<Dim>(origin, offset_of(item(N)));
    });
    unrolled<rounds>([&]<int N>() {
      if (!exists(N)) return;
      const Primitive<Dim> w = to_primitive<Dim>(q[N], system.gamma);
      if (WithSound && !w.is_physical()) system.clock->check.overshot = 1;
      store(item(N), Cell{.q = q[N], .w = w, .sound_speed = WithSound ? w.sound_speed(system.gamma) : 0});
    });
  }
};

}  // namespace brink::solver::cuda
