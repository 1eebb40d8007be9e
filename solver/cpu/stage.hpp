// A stage on the CPU. Threads share out tiles, and a tile's fluxes stay in cache.
#pragma once

#include <vector>

#include "platform/device/loops.hpp"
#include "solver/cpu/by_face.hpp"
#include "solver/cpu/by_variable.hpp"
#include "solver/scheme/runge_kutta.hpp"
#include "solver/stage.hpp"

namespace brink::solver::cpu {

/// −∂F/∂x along one axis, for one variable.
BRINK_VECTORISED inline void net_inflow(const Index3& cells, const Sweep& sweep, double inverse_spacing,
                                        const double* faces, double* inflow) {
  const Index step = sweep.step();
  const Index length = cells[0];
  for_each_row(cells, [&](Index y, Index z) {
    const double* const lower = faces + sweep.row(y, z);
    BRINK_INDEPENDENT
    for (Index x = 0; x < length; ++x) inflow[x] = (lower[x] - lower[x + step]) * inverse_spacing;
    inflow += length;
  });
}

/// Sums each axis's `count` values into the first's.
template <int Dim>
BRINK_VECTORISED void sum_inflows(Index count, double* inflow) {
  BRINK_INDEPENDENT
  for (Index i = 0; i < count; ++i) {
    std::array<double, Dim> terms;
    unrolled<Dim>([&]<int D>() { terms[D] = inflow[D * count + i]; });
    inflow[i] = sum_over_axes<Dim>(terms);
  }
}

/// The rates hold the tile's cells for one variable after another.
template <int Dim>
void add_sources(const System& system, const double* state, const Block& tile, double* rates) {
  const Layout& layout = system.layout;
  const Index cells = tile.size();
  for_each_row(tile.cells, [&](Index y, Index z) {
    const Index first = layout.place(tile.offset) + layout.row(y, z);
    for (Index x = 0; x < tile.cells[0]; ++x) {
      const Conserved<Dim> source = system.sources.rate<Dim>(layout.load<Dim>(state, first + x));
      unrolled<Dim + 2>([&]<int V>() { rates[V * cells + x] += source[V]; });
    }
    rates += tile.cells[0];
  });
}

template <bool MakesSum>
BRINK_VECTORISED void apply_rates(const Layout& layout, const Stage& stage, const Block& tile,
                                  const double* rate) {
  const Index length = tile.cells[0];
  for (int variable = 0; variable < layout.variables(); ++variable) {
    const Index corner = variable * layout.size + layout.place(tile.offset);
    for_each_row(tile.cells, [&](Index y, Index z) {
      const Stage row = stage.from(corner + layout.row(y, z));
      BRINK_INDEPENDENT
      for (Index x = 0; x < length; ++x) row.apply<MakesSum>(x, row.read<MakesSum>(x), rate[x]);
      rate += length;
    });
  }
}

template <int Dim>
void mark_changes(const Disturbances& disturbances, const Block& tile, const double* rates) {
  const Index cells = tile.size();
  for_each_row(tile.cells, [&](Index y, Index z) {
    for (Index x = 0; x < tile.cells[0]; ++x) {
      double size = 0;
      unrolled<Dim + 2>([&]<int V>() { size += std::abs(rates[V * cells + x]); });
      if (size == 0) continue;
      const Index column = tile.offset[0] + x;
      disturbances.mark({column, tile.offset[1] + y, tile.offset[2] + z});
      x += Disturbances::brick - 1 - column % Disturbances::brick;
    }
    rates += tile.cells[0];
  });
}

template <int Dim>
void check_tile(const System& system, const double* state, const Block& tile) {
  const Layout& layout = system.layout;
  const Accumulation accumulation = system.accumulators.in_step(system.clock->step);
  StateCheck check;
  for_each_row(tile.cells, [&](Index y, Index z) {
    const Index first = layout.place(tile.offset) + layout.row(y, z);
    for (Index place = first; place < first + tile.cells[0]; ++place) {
      check_cell<Dim>(layout.load<Dim>(state, place), system.gamma, place, accumulation, check);
    }
  });
#pragma omp critical(brink_state_check)
  system.clock->check.merge(check);
}

template <int Dim, class FaceFlux>
void advance_tile(const System& system, const Stage& stage, const Block& tile) {
  constexpr int variables = Dim + 2;
  thread_local std::vector<double> face_storage;
  thread_local std::vector<double> inflow_storage;
  double* const inflow = at_least(inflow_storage, tile.size() * variables * Dim);

  for (int axis = 0; axis < Dim; ++axis) {
    const Sweep sweep(tile.cells, axis, FaceFlux::width);
    double* const faces = at_least(face_storage, variables * sweep.size);
    const Index first = system.layout.place(tile.offset) - system.layout.stride[axis];
    if constexpr (FaceFlux::is_by_variable) {
      fluxes_by_variable<Dim, FaceFlux>(system, stage, first, sweep, faces);
    } else {
      fluxes_by_face<Dim, FaceFlux>(system, stage, first, sweep, faces);
    }
    for (int variable = 0; variable < variables; ++variable) {
      net_inflow(tile.cells, sweep, system.clock->inverse_spacing[axis],
                 faces + FaceFrame<Dim>{axis}.slot(variable) * sweep.size,
                 inflow + (axis * variables + variable) * tile.size());
    }
  }
  sum_inflows<Dim>(variables * tile.size(), inflow);
  if (system.sources.any()) add_sources<Dim>(system, stage.input, tile, inflow);
  if (system.disturbances.are_tracked()) mark_changes<Dim>(system.disturbances, tile, inflow);
  stage.makes_sum() ? apply_rates<true>(system.layout, stage, tile, inflow)
                    : apply_rates<false>(system.layout, stage, tile, inflow);
}

template <int Dim, class FaceFlux>
void run_stage(const System& system, int number, const Block& region, Queue& queue) {
  if (!system.clock->running) return;
  const Stage stage = Stage::of(system, number);
  const Tiling tiling = even_tiling(region, tile_shape<Dim>);
  const Index count = tiling.tiles.size();
  const Disturbances& disturbances = system.disturbances;
  if (disturbances.are_tracked())
    for_each_entry(queue, count, 1,
                   WakeTiles{.disturbances = disturbances, .tiling = tiling, .reach = system.layout.halo});
#pragma omp parallel for schedule(dynamic) if (count > 1)
  for (Index n = 0; n < count; ++n) {
    if (!disturbances.are_tracked() || disturbances.tile_is_awake[n] != 0)
      advance_tile<Dim, FaceFlux>(system, stage, tiling.tile(n));
    if (stage.is_last()) check_tile<Dim>(system, stage.output, tiling.tile(n));
  }
}

}  // namespace brink::solver::cpu

namespace brink::solver {

template <class Placement>
StageFunction cpu_stage(const System& system) {
  return with_face_flux<Placement>(system,
                                   [&]<int Dim, class FaceFlux>() { return &cpu::run_stage<Dim, FaceFlux>; });
}

}  // namespace brink::solver
