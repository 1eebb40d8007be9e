// What the warps of a march share. In the round of a plane, they update it, find the faces within the next,
// and lay out the cells of the one after that. So two planes are in shared memory, and one barrier ends a
// round.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "solver/one_pass/gpu_tiles.cuh"
#include "solver/scheme/hybrid.hpp"
#include "solver/scheme/stage_inputs.hpp"

namespace brink::solver::cuda {

/// The last warp has no cells, and sees to the tile's rim.
template <int Dim>
struct MarchShape {
  static constexpr int warps = Dim == 3 ? 8 : 5;
  static constexpr int threads = warps * warp_size;
  /// Of the tile.
  static constexpr int width = Dim == 3 ? warp_size : threads - warp_size;
  static constexpr int height = Dim == 3 ? warps - 1 : 1;
  /// The axes within a plane.
  static constexpr int flat_axes = larger(Dim - 1, 1);
};

inline constexpr int first_round = -2;

/// A cell with what its faces need, in packs of 16 bytes.
template <class Eq>
struct FullCell {
  using Real = Eq::Real;
  static constexpr int packs = divide_up(Eq::variables + 3, 4);

  Eq::State q;
  Real volume;
  Real p;
  Real sound_speed;

  __device__ static FullCell of(const Eq& equations, const Eq::State& q) {
    const auto w = equations.primitive(q);
    return {q, reciprocal(w.rho), w.p, equations.sound_speed(w)};
  }
};

/// A variable in each row, and a thread's or a face's value in each column.
template <class Eq>
struct SharedValues {
  using Shape = MarchShape<Eq::dimensions>;

  std::array<std::array<typename Eq::Real, Shape::threads + Shape::warps>, Eq::variables> values;

  [[nodiscard]] __device__ Eq::State at(int spot) const {
    typename Eq::State state;
    unrolled<Eq::variables>([&]<int V>() { state[V] = values[V][spot]; });
    return state;
  }
  __device__ void set(int spot, const Eq::State& state) {
    unrolled<Eq::variables>([&]<int V>() { values[V][spot] = state[V]; });
  }
  /// They have come by the end of the round. It returns whether the list has that number.
  __device__ bool start_copy(int spot, const Listed& list, int number) {
    if (number == PlaceSet::absent) return false;
    const auto* from = &list.at<typename Eq::Real>(0, number);
    unrolled<Eq::variables>([&]<int V>() {
      __pipeline_memcpy_async(&values[V][spot], from, sizeof(*from));
      from = as_base(from + list.capacity);
    });
    return true;
  }
  /// For a face, from whichever list has it.
  __device__ bool start_copy(int spot, const StageParts& parts, int of_rough, int of_walls) {
    const bool is_rough = of_walls == PlaceSet::absent;
    return start_copy(spot, is_rough ? parts.rough_fluxes : parts.walls.fluxes,
                      is_rough ? of_rough : of_walls);
  }
};

template <class Eq, int R>
struct SharedPlane {
  using Shape = MarchShape<Eq::dimensions>;
  using Cell = FullCell<Eq>;
  static constexpr int pitch = Shape::width + 2 * R;
  static constexpr int rows_below = Eq::dimensions == 3 ? R : 0;
  static constexpr int size = pitch * (Shape::height + 2 * rows_below);

  std::array<std::array<float4, size>, Cell::packs> cells;
  std::array<SharedValues<Eq>, Shape::flat_axes> fluxes;  ///< in the faces' frame

  __device__ static int spot_of(int x, int y) { return x + R + (y + rows_below) * pitch; }
  /// Of the face below a cell. Along x, a row has one more than cells.
  template <int Axis>
  __device__ static int face_spot_of(int x, int y) {
    return x + y * (Shape::width + (Axis == 0 ? 1 : 0));
  }

  __device__ void store(int spot, const Cell& cell) {
    std::array<float4, Cell::packs> packed{};
    memcpy(&packed, &cell, sizeof(Cell));
    unrolled<Cell::packs>([&]<int N>() { cells[N][spot] = packed[N]; });
  }
  /// The J-th of the stencil of the face below a cell.
  template <int Axis, int J>
  [[nodiscard]] __device__ Cell in_stencil(int spot) const {
    std::array<float4, Cell::packs> packed;
    unrolled<Cell::packs>([&]<int N>() { packed[N] = cells[N][spot + (J - R) * (Axis == 0 ? 1 : pitch)]; });
    Cell cell;
    memcpy(&cell, &packed, sizeof(Cell));
    return cell;
  }
};

template <class Eq, int R>
struct SharedMarch {
  using Real = Eq::Real;

  // These would take every thread's registers.
  std::array<SplittingSpeed<Real>, Eq::dimensions> splitting;
  std::array<Real, Eq::dimensions> inverse_spacing;
  Real duration;

  std::array<SharedPlane<Eq, R>, 2> planes;
  /// A thread's own, where they are listed.
  SharedValues<Eq> fluxes_ahead;
  SharedValues<Eq> cut_rates;

  __device__ SharedPlane<Eq, R>& plane(int number) { return planes[number & 1]; }

  /// `cell_of<J>()` gives the stencil.
  template <int Axis, class CellAt>
  [[nodiscard]] __device__ Eq::State linear(const CellAt& cell_of) const {
    OwnLine<Eq, R> room;
    const auto line = room.cells();
    unrolled<2 * R>([&]<int J>() {
      const FullCell<Eq> cell = cell_of.template operator()<J>();
      Primitive<Eq::dimensions, Real> w{.rho = cell.q[Eq::mass], .velocity = {}, .p = cell.p};
      w.velocity[Axis] = unfused_product(cell.q[Eq::momentum + Axis], cell.volume);
      line.template set<Axis>(J, cell.q, w);
      line.sound_speed(J) = cell.sound_speed;
    });
    return linear_flux<R>(line, splitting[Axis]);
  }
};

/// The two kinds of warp get here by different code, which __syncthreads() does not allow.
template <int Dim>
__device__ void end_round() {
  __pipeline_commit();
  __pipeline_wait_prior(0);
  asm volatile("bar.sync 1, %0;" : : "n"(MarchShape<Dim>::threads) : "memory");
}

}  // namespace brink::solver::cuda
