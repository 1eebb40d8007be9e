// From a tile's fluxes to its new values, on the GPU. Each warp takes its own variable.
#pragma once

#include "solver/gpu/lines.cuh"
#include "solver/scheme/runge_kutta.hpp"

namespace brink::solver::cuda {

template <int Dim>
using Plane = Tile<Dim, Pass::plane>;

/// −∂F/∂x along a line, in one of its cells.
template <int Dim, class In>
__device__ double net_inflow(const In& faces, int axis, int line, int cell, double inverse_spacing) {
  const int slot = FaceFrame<Dim>{axis}.slot(warp());
  return unfused_product(faces.at(slot, cell, line) - faces.at(slot, cell + 1, line), inverse_spacing);
}

template <int Dim, class In>
__device__ void keep_depth_rates(const System& system, const Stage& stage, const Tile<Dim, Pass::depth>& tile,
                                 const In& faces) {
  const Course course = tile.course(lane());
  const double inverse_spacing = system.clock->inverse_spacing[2];
  double* rate = as_base(stage.spare + warp() * system.layout.size + tile.first + course.start);
  std::array<double, edge> inflow;
  unrolled<edge>([&]<int N>() { inflow[N] = net_inflow<Dim>(faces, 2, lane(), N, inverse_spacing); });
  unrolled<edge>([&]<int N>() {
    if (N < course.length) *rate = inflow[N];
    rate = as_base(rate + course.step);
  });
}

template <int Dim>
__device__ double source_rate(const System& system, const Conserved<Dim>& q, int stage, Index place) {
  const Conserved<Dim> rates = system.sources.rate<Dim>(q);
  double own = 0;
  unrolled<Dim + 2>([&]<int V>() { own = V == warp() ? rates[V] : own; });
  return own + system.sources.given_rate(warp(), stage, place);
}

/// What replaces net_inflow() along the radius, in a plane's cell.
template <int Dim, class In>
__device__ double radial_inflow(const System& system, const Conserved<Dim>& q, const Plane<Dim>& tile, int x,
                                int y, const In& faces) {
  const int slot = FaceFrame<Dim>{Dim - 1}.slot(warp());
  const int line = Dim == 1 ? y : edge + x;
  const int cell = Dim == 1 ? x : y;
  return system.rings[tile.cell(x, y)[Dim - 1]].inflow(faces.at(slot, cell, line),
                                                       faces.at(slot, cell + 1, line),
                                                       slot == 1 ? to_primitive<Dim>(q, system.gamma).p : 0);
}

/// Of a cut cell, or else 0.
__device__ inline int cut_number(const WallView& walls, bool has_cut_cells, Index place) {
  return has_cut_cells ? __ldg(walls.cell_numbers + place) : 0;
}

template <int Dim>
__device__ double whole_or_cut(const WallView& walls, int number, const std::array<double, Dim>& inflows) {
  return number != 0 ? __ldg(&walls.rate(warp(), number)) : sum_over_axes<Dim>(inflows);
}

/// A thread takes every other cell of a column, `Batch` at a time. It returns a bit for each whose rate is
/// not 0.
template <int Dim, int Batch, bool Blends, bool ReadsState, class In>
__device__ unsigned update_column(const System& system, const Stage& stage, const Plane<Dim>& tile,
                                  bool has_cut_cells, const In& faces) {
  const std::array<double, 3> inverse_spacing = system.clock->inverse_spacing;
  const int x = lane() % edge;
  const int rows_in_a_plane = x < tile.cells[0] ? tile.cells[1] : 0;
  const int rows = Dim == 1 ? divide_up(tile.cells[0] - x, edge) : rows_in_a_plane;
  Stage own = stage.from(warp() * system.layout.size + tile.first + x);
  own = {own.number,          own.start,
         as_base(own.input),  as_base(own.base),
         as_base(own.output), as_base(own.next),
         as_base(own.spare),  unfused_product(own.duration, system.clock->dt)};
  unsigned changed = 0;
#pragma unroll 1
  for (int first = lane() / edge; first < rows; first += 2 * Batch) {
    const auto place_of = [&](int n) { return smaller(first + 2 * n, rows - 1) * tile.y_stride; };
    std::array<Stage::Before, Batch> before;
    std::array<std::array<double, Dim>, Batch> terms;
    std::array<int, Batch> cut{};
    unrolled<Batch>([&]<int N>() {
      cut[N] = cut_number(system.walls, has_cut_cells, tile.first + x + place_of(N));
      before[N] = own.read<Blends>(place_of(N));
      if constexpr (Dim == 3) terms[N][2] = own.spare[place_of(N)];
    });
    std::array<double, Batch> rates;
    unrolled<Batch>([&]<int N>() {
      const int y = first + 2 * N;
      terms[N][0] = net_inflow<Dim>(faces, 0, y, x, inverse_spacing[0]);
      if constexpr (Dim > 1) terms[N][1] = net_inflow<Dim>(faces, 1, edge + x, y, inverse_spacing[1]);
      if constexpr (ReadsState) {
        const Index place = tile.first + x + place_of(N);
        const Conserved<Dim> q = system.layout.load<Dim>(stage.input, place);
        if (Dim < 3 && system.rings != nullptr)
          terms[N][Dim - 1] = radial_inflow<Dim>(system, q, tile, x, smaller(y, rows - 1), faces);
        rates[N] = whole_or_cut<Dim>(system.walls, cut[N], terms[N]) +
                   source_rate<Dim>(system, q, stage.number, place);
      } else {
        rates[N] = whole_or_cut<Dim>(system.walls, cut[N], terms[N]);
      }
      settle(rates[N]);
    });
    unrolled<Batch>([&]<int N>() {
      const int y = first + 2 * N;
      if (y < rows) own.apply<Blends>(place_of(N), before[N], rates[N]);
      changed |= std::abs(rates[N]) > 0 ? 1U << y : 0;
    });
  }
  return rows < line_count ? changed & ((1U << larger(rows, 0)) - 1) : changed;
}

template <int Dim, class In>
__device__ void update_plane(const System& system, const Stage& stage, const Plane<Dim>& tile, TileWork work,
                             bool has_cut_cells, const In& faces) {
  unsigned changed = 0;
  if (system.sources.exist || (Dim < 3 && system.rings != nullptr)) {
    changed = stage.blends() ? update_column<Dim, 2, true, true>(system, stage, tile, has_cut_cells, faces)
                             : update_column<Dim, 2, false, true>(system, stage, tile, has_cut_cells, faces);
  } else if (has_cut_cells) {
    changed = stage.blends() ? update_column<Dim, 4, true, false>(system, stage, tile, true, faces)
                             : update_column<Dim, 4, false, false>(system, stage, tile, true, faces);
  } else {
    changed = stage.blends() ? update_column<Dim, 8, true, false>(system, stage, tile, false, faces)
                             : update_column<Dim, 8, false, false>(system, stage, tile, false, faces);
  }
  while (work == TileWork::compute_and_mark && changed != 0) {
    const int y = __ffs(static_cast<int>(changed)) - 1;
    const Index3 cell = tile.cell(lane() % edge, y);
    system.disturbances.mark(cell);
    const auto rest_of_brick = static_cast<int>(Disturbances::brick - cell[1] % Disturbances::brick);
    changed &= ~(((1U << (Dim == 1 ? 1 : rest_of_brick)) - 1) << y);
  }
}

/// Raises a number in global memory to the largest of a warp's. None is negative, so they order like their
/// bits.
__device__ inline void raise_by_warp(double& target, double value) {
  const auto bits = bits_as<unsigned long long>(value);
  const unsigned high = __reduce_max_sync(~0U, static_cast<unsigned>(bits >> 32));
  const unsigned low = __reduce_max_sync(~0U, bits >> 32 == high ? static_cast<unsigned>(bits) : 0);
  const unsigned long long largest = static_cast<unsigned long long>(high) << 32 | low;
  if (lane() == 0) atomicMax(reinterpret_cast<unsigned long long*>(&target), largest);
}

/// Merges every thread's check into the clock's, which has been `seen` a little earlier. Few warps have
/// anything to add.
template <int Dim>
__device__ void publish(const StateCheck& check, const StateCheck& seen, StateCheck& total) {
  bool is_news = check.density > seen.density;
  unrolled<Dim>([&]<int D>() { is_news = is_news || check.speed[D] > seen.speed[D]; });
  if (__any_sync(~0U, is_news)) {
    unrolled<Dim>([&]<int D>() { raise_by_warp(total.speed[D], check.speed[D]); });
    raise_by_warp(total.density, check.density);
  }
  if (check.failed_place != no_failure) {
    atomicMin(reinterpret_cast<long long*>(&total.failed_place), static_cast<long long>(check.failed_place));
  }
}

/// Adds a plane of the step's result to the clock's check.
template <int Dim>
__device__ void check_plane(const System& system, const double* state, const Plane<Dim>& tile) {
  constexpr int cells = edge * (Dim == 1 ? line_count : edge);
  constexpr int rounds = divide_up(cells, threads<Dim>);
  const auto place_of = [&](int round) -> Index {
    const int n = thread() + round * threads<Dim>;
    return n < cells && tile.contains(n % edge, n / edge) ? tile.first + n % edge + n / edge * tile.y_stride
                                                          : -1;
  };
  std::array<Conserved<Dim>, rounds> q;
  unrolled<rounds>([&]<int N>() {
    if (place_of(N) >= 0) q[N] = system.layout.load<Dim>(state, place_of(N));
  });
  StateCheck seen;
  unrolled<Dim>([&]<int D>() { seen.speed[D] = __ldcg(&system.clock->check.speed[D]); });
  seen.density = __ldcg(&system.clock->check.density);
  StateCheck check;
  unrolled<rounds>([&]<int N>() {
    if (place_of(N) >= 0) check_cell<Dim>(q[N], system.gamma, place_of(N), system.walls, check);
  });
  publish<Dim>(check, seen, system.clock->check);
}

}  // namespace brink::solver::cuda
