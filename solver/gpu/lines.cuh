// A tile's lines and their faces in shared memory. Each array holds a row for each position along the lines,
// so that the lanes of a warp never share a bank.
#pragma once

#include "solver/gpu/tile.cuh"
#include "solver/scheme/line.hpp"
#include "solver/scheme/stage_inputs.hpp"

namespace brink::solver::cuda {

/// Odd, so that lanes that follow one line differ in bank too.
inline constexpr int pitch = line_count + 1;
inline constexpr int faces_in_a_line = edge + 1;

template <class Eq>
inline constexpr int threads = Eq::variables * line_count;

/// The fluxes through the faces, in their frame. Face n lies below cell n.
template <int ArraySize>
struct Faces {
  double* first;

  [[nodiscard]] __device__ double& at(int slot, int face, int line) const {
    return first[slot * ArraySize + face * pitch + line];
  }
};

/// Position n of a line holds its cell n − R.
template <class Eq, int R, class Value, bool WithSound>
struct Lines {
  using Cells = Line<Eq, Value, int>;
  static constexpr int rows = edge + 2 * R;
  static constexpr int array_size = rows * pitch;
  static constexpr int size = (WithSound ? Cells::arrays : Cells::arrays_without_sound) * array_size;

  Value* first;

  [[nodiscard]] __device__ Cells line(int number, int position = 0) const {
    return {.first = first + number + position * pitch, .step = pitch, .array_stride = array_size};
  }

  /// A warp loads a row of 32 cells at a time, and all of its loads are in flight together. A plane's own
  /// cells come first, two of its rows in each, and serve both axes. Past the region's end and its halo,
  /// cells are repeated: those faces are computed, but never used.
  template <Pass Which>
  __device__ void load(const StageInputs<Eq>& inputs, const double* state,
                       const Tile<Eq::dimensions, Which>& tile) const {
    constexpr int shared_rows = Eq::dimensions > 1 && Which == Pass::plane ? edge / 2 : 0;
    constexpr int loads = rows - shared_rows;
    constexpr int warps = Eq::variables;
    constexpr int rounds = divide_up(loads, warps);
    std::array<const double*, Eq::variables> arrays;
    unrolled<Eq::variables>(
        [&]<int V>() { arrays[V] = as_base(state + tile.first + V * inputs.layout.size); });
    const Course course = tile.course(lane());
    const auto in_turn = [&](const auto& of_plane, const auto& of_line) {
      unrolled<rounds>([&]<int N>() {
        const int n = N * warps + warp();
        if ((N + 1) * warps <= shared_rows || (N * warps < shared_rows && n < shared_rows)) {
          of_plane(N, lane() % edge, 2 * n + lane() / edge);
        } else if ((N + 1) * warps <= loads || n < loads) {
          of_line(N, n < shared_rows + R ? n - shared_rows : n + shared_rows);
        }
      });
    };

    std::array<typename Eq::State, rounds> q;
    const auto fetch = [&](int round, int offset) {
      unrolled<Eq::variables>([&]<int V>() { q[round][V] = arrays[V][offset]; });
    };
    in_turn([&](int round, int x, int y) { fetch(round, offset_in_plane(tile, x, y)); },
            [&](int round, int position) { fetch(round, offset_in_line(tile, course, position)); });
    in_turn(
        [&](int round, int x, int y) {
          const Cell cell(inputs, q[round]);
          set<0>(y, x + R, cell);
          set<Eq::dimensions == 1 ? 0 : 1>(edge + x, y + R, cell);
        },
        [&](int round, int position) {
          if (shared_rows > 0 && course.axis == 1) exchange(q[round][1], q[round][2]);
          set<Which == Pass::depth ? 2 : 0>(lane(), position, Cell(inputs, q[round]));
        });
  }

 private:
  struct Cell {
    Eq::State q;
    Eq::Primitives w;
    double sound_speed;

    __device__ Cell(const StageInputs<Eq>& inputs, const Eq::State& values)
        : q(values),
          w(inputs.equations.primitive(q)),
          sound_speed(WithSound ? inputs.equations.sound_speed(w) : 0) {
      if (WithSound && w.has_overshot()) inputs.clock->check.overshot = 1;
    }
  };

  __device__ static void exchange(double& a, double& b) {
    const double kept = a;
    a = b;
    b = kept;
  }

  template <int Axis>
  __device__ void set(int number, int position, const Cell& cell) const {
    line(number).template set<Axis>(position, cell.q, cell.w);
    if constexpr (WithSound) line(number).sound_speed(position) = Value(cell.sound_speed);
  }

  template <Pass Which>
  __device__ static int offset_in_plane(const Tile<Eq::dimensions, Which>& tile, int x, int y) {
    const int reach = y < tile.cells[1] ? R : 0;  // no loop fills the halo's corners
    return smaller(x, tile.cells[0] + reach - 1) + smaller(y, tile.cells[1] + R - 1) * tile.y_stride;
  }

  template <Pass Which>
  __device__ static int offset_in_line(const Tile<Eq::dimensions, Which>& tile, const Course& course,
                                       int position) {
    if (Eq::dimensions == 1) return smaller(course.start + position - R, tile.cells[0] + R - 1);
    return course.start + smaller(position - R, course.length + R - 1) * course.step;
  }
};

}  // namespace brink::solver::cuda
