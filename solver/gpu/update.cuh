// From a tile's fluxes to its new values, on the GPU. Each warp takes its own variable.
#pragma once

#include "solver/gpu/check.cuh"
#include "solver/gpu/lines.cuh"
#include "solver/state/runge_kutta.hpp"

namespace brink::solver::cuda {

template <class Eq>
using Plane = Tile<Eq::dimensions, Pass::plane>;

/// −∂F/∂x along a line, in one of its cells.
template <class Eq, class In>
__device__ double net_inflow(const In& faces, int axis, int line, int cell, double inverse_spacing) {
  const int slot = typename Eq::Frame{axis}.slot(warp());
  return unfused_product(faces.at(slot, cell, line) - faces.at(slot, cell + 1, line), inverse_spacing);
}

template <class Eq, class In>
__device__ void keep_depth_rates(const StageInputs<Eq>& inputs, const Stage<double>& stage,
                                 const Tile<Eq::dimensions, Pass::depth>& tile, const In& faces) {
  const Course course = tile.course(lane());
  const double inverse_spacing = inputs.clock->inverse_spacing[2];
  double* rate = as_base(stage.spare + warp() * inputs.layout.size + tile.first + course.start);
  std::array<double, edge> inflow;
  unrolled<edge>([&]<int N>() { inflow[N] = net_inflow<Eq>(faces, 2, lane(), N, inverse_spacing); });
  unrolled<edge>([&]<int N>() {
    if (N < course.length) *rate = inflow[N];
    rate = as_base(rate + course.step);
  });
}

template <class Eq>
__device__ double source_rate(const StageInputs<Eq>& inputs, const typename Eq::State& q, int stage,
                              Index place, const Index3& cell) {
  typename Eq::State rates = inputs.sources.template rate<Eq>(q);
  if constexpr (Eq::carried > 0) {
    if (inputs.sources.reactions.template act_on<Eq>(q))
      inputs.sources.reactions.add(inputs.equations, q, *inputs.clock, stage, cell, rates);
  }
  double own = 0;
  unrolled<Eq::variables>([&]<int V>() { own = V == warp() ? rates[V] : own; });
  return own + inputs.sources.given_rate(warp(), stage, place);
}

/// What replaces net_inflow() along the radius, in a plane's cell.
template <class Eq, class In>
__device__ double radial_inflow(const StageInputs<Eq>& inputs, const typename Eq::State& q,
                                const Plane<Eq>& tile, int x, int y, const In& faces) {
  const int slot = typename Eq::Frame{Eq::dimensions - 1}.slot(warp());
  const int line = Eq::dimensions == 1 ? y : edge + x;
  const int cell = Eq::dimensions == 1 ? x : y;
  return inputs.rings[tile.cell(x, y)[Eq::dimensions - 1]].inflow(
      faces.at(slot, cell, line), faces.at(slot, cell + 1, line),
      slot == 1 ? inputs.equations.primitive(q).p : 0);
}

template <class Eq>
__device__ double whole_or_cut(const WallView& walls, int number,
                               const std::array<double, Eq::dimensions>& inflows) {
  return number != PlaceSet::absent ? __ldg(&walls.rates.at<double>(warp(), number))
                                    : sum_over_axes<Eq::dimensions>(inflows);
}

__device__ inline unsigned lowest_bits(int count) {
  return count < line_count ? (1U << larger(count, 0)) - 1 : ~0U;
}

/// Of a column in a tile.
template <class Eq>
__device__ int cells_in_column(const Plane<Eq>& tile, int x) {
  if (Eq::dimensions == 1) return divide_up(tile.cells[0] - x, edge);
  return x < tile.cells[0] ? tile.cells[1] : 0;
}

/// A thread takes every other cell of a column, `Batch` at a time. It returns a bit for each whose rate is
/// not 0.
template <class Eq, int Batch, bool Blends, bool ReadsState, class In>
__device__ unsigned update_column(const StageInputs<Eq>& inputs, const Stage<double>& stage,
                                  const Plane<Eq>& tile, bool has_cut_cells, const In& faces) {
  const std::array<double, 3> inverse_spacing = inputs.clock->inverse_spacing;
  const int x = lane() % edge;
  const int rows = cells_in_column<Eq>(tile, x);
  Stage<double> own = stage.from(warp() * inputs.layout.size + tile.first + x);
  own = {own.number,          own.start,
         as_base(own.input),  as_base(own.base),
         as_base(own.output), as_base(own.next),
         as_base(own.spare),  unfused_product(own.duration, inputs.clock->dt)};
  unsigned changed = 0;
#pragma unroll 1
  for (int first = lane() / edge; first < rows; first += 2 * Batch) {
    const auto place_of = [&](int n) { return smaller(first + 2 * n, rows - 1) * tile.y_stride; };
    std::array<Stage<double>::Before, Batch> before;
    std::array<std::array<double, Eq::dimensions>, Batch> terms;
    std::array<int, Batch> cut{};
    unrolled<Batch>([&]<int N>() {
      cut[N] = has_cut_cells ? inputs.walls.rates.places.number_of(tile.first + x + place_of(N))
                             : PlaceSet::absent;
      before[N] = own.read<Blends>(place_of(N));
      if constexpr (Eq::dimensions == 3) terms[N][2] = own.spare[place_of(N)];
    });
    std::array<double, Batch> rates;
    unrolled<Batch>([&]<int N>() {
      const int y = first + 2 * N;
      terms[N][0] = net_inflow<Eq>(faces, 0, y, x, inverse_spacing[0]);
      if constexpr (Eq::dimensions > 1)
        terms[N][1] = net_inflow<Eq>(faces, 1, edge + x, y, inverse_spacing[1]);
      if constexpr (ReadsState) {
        const Index place = tile.first + x + place_of(N);
        const typename Eq::State q = inputs.layout.template load<Eq>(stage.input, place);
        if (Eq::dimensions < 3 && inputs.rings != nullptr)
          terms[N][Eq::dimensions - 1] = radial_inflow<Eq>(inputs, q, tile, x, smaller(y, rows - 1), faces);
        rates[N] = whole_or_cut<Eq>(inputs.walls, cut[N], terms[N]) +
                   source_rate<Eq>(inputs, q, stage.number, place, tile.cell(x, smaller(y, rows - 1)));
      } else {
        rates[N] = whole_or_cut<Eq>(inputs.walls, cut[N], terms[N]);
      }
      settle(rates[N]);
    });
    unrolled<Batch>([&]<int N>() {
      const int y = first + 2 * N;
      if (y < rows) own.apply<Blends>(place_of(N), before[N], rates[N]);
      changed |= std::abs(rates[N]) > 0 ? 1U << y : 0;
    });
  }
  return changed & lowest_bits(rows);
}

template <class Eq, class In>
__device__ void update_plane(const StageInputs<Eq>& inputs, const Stage<double>& stage, const Plane<Eq>& tile,
                             TileWork work, bool has_cut_cells, const In& faces) {
  unsigned changed = 0;
  if (Eq::carried > 0 || inputs.sources.exist || (Eq::dimensions < 3 && inputs.rings != nullptr)) {
    changed = stage.blends() ? update_column<Eq, 2, true, true>(inputs, stage, tile, has_cut_cells, faces)
                             : update_column<Eq, 2, false, true>(inputs, stage, tile, has_cut_cells, faces);
  } else if (has_cut_cells) {
    changed = stage.blends() ? update_column<Eq, 4, true, false>(inputs, stage, tile, true, faces)
                             : update_column<Eq, 4, false, false>(inputs, stage, tile, true, faces);
  } else {
    changed = stage.blends() ? update_column<Eq, 8, true, false>(inputs, stage, tile, false, faces)
                             : update_column<Eq, 8, false, false>(inputs, stage, tile, false, faces);
  }
  while (work == TileWork::compute_and_mark && changed != 0) {
    const int y = __ffs(static_cast<int>(changed)) - 1;
    const Index3 cell = tile.cell(lane() % edge, y);
    inputs.disturbances.mark(cell);
    const auto rest_of_brick = static_cast<int>(Disturbances::brick - cell[1] % Disturbances::brick);
    changed &= ~(((1U << (Eq::dimensions == 1 ? 1 : rest_of_brick)) - 1) << y);
  }
}

/// Adds a plane of the step's result to the clock's check.
template <class Eq>
__device__ void check_plane(const StageInputs<Eq>& inputs, const double* state, const Plane<Eq>& tile) {
  constexpr int cells = edge * (Eq::dimensions == 1 ? line_count : edge);
  constexpr int rounds = divide_up(cells, threads<Eq>);
  const auto place_of = [&](int round) -> Index {
    const int n = thread() + round * threads<Eq>;
    return n < cells && tile.contains(n % edge, n / edge) ? tile.first + n % edge + n / edge * tile.y_stride
                                                          : -1;
  };
  std::array<typename Eq::State, rounds> q;
  unrolled<rounds>([&]<int N>() {
    if (place_of(N) >= 0) q[N] = inputs.layout.template load<Eq>(state, place_of(N));
  });
  const StateCheck seen = seen_in<Eq::dimensions>(inputs.clock->check);
  StateCheck check;
  unrolled<rounds>([&]<int N>() {
    if (place_of(N) >= 0) check_cell(inputs.equations, q[N], place_of(N), inputs.walls, check);
  });
  publish<Eq::dimensions>(check, seen, inputs.clock->check);
}

}  // namespace brink::solver::cuda
