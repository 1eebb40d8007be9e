// A stage on the CPU. Threads share out tiles, and a tile's fluxes stay in cache.
#pragma once

#include <vector>

#include "solver/cpu/faces.hpp"
#include "solver/scheme/runge_kutta.hpp"
#include "solver/stage.hpp"

namespace brink::solver::cpu {

template <class Value>
struct Scratch {
  std::vector<Value> forward;
  std::vector<Value> backward;
  std::vector<double> faces;
  std::vector<double> inflow;
};

template <class T>
T* at_least(std::vector<T>& storage, Index size) {
  if (std::ssize(storage) < size) storage.resize(size);
  return storage.data();
}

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

BRINK_VECTORISED inline void apply_rates(const Layout& layout, Stage stage, const Block& tile,
                                         const double* rate) {
  const Index length = tile.cells[0];
  for (int variable = 0; variable < layout.variables(); ++variable) {
    const Index corner = variable * layout.size + layout.place(tile.offset);
    for_each_row(tile.cells, [&](Index y, Index z) {
      const Index first = corner + layout.row(y, z);
      BRINK_INDEPENDENT
      for (Index x = 0; x < length; ++x) {
        std::array value{rate[x]};
        stage.apply(first + x, 0, value);
      }
      rate += length;
    });
  }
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
  thread_local Scratch<SplitValue<FaceFlux>> scratch;
  double* const inflow = at_least(scratch.inflow, tile.size() * variables * Dim);

  for (int axis = 0; axis < Dim; ++axis) {
    const Sweep sweep(tile.cells, axis, FaceFlux::width);
    const Fluxes<SplitValue<FaceFlux>> fluxes{.forward = at_least(scratch.forward, variables * sweep.size),
                                              .backward = at_least(scratch.backward, variables * sweep.size),
                                              .faces = at_least(scratch.faces, variables * sweep.size)};
    const Index first = system.layout.place(tile.offset) - system.layout.stride[axis];
    split_tile<Dim, typename FaceFlux::Splitting>(system, stage.input + first, sweep, fluxes);
    if constexpr (FaceFlux::is_by_wave) {
      faces_by_wave<Dim, FaceFlux>(system, stage.input + first, sweep, fluxes);
    } else {
      faces_by_variable<FaceFlux>(sweep, variables, fluxes);
    }
    if (system.positivity) limit_faces<Dim>(system, stage.start + first, sweep, fluxes.faces);

    for (int variable = 0; variable < variables; ++variable) {
      net_inflow(tile.cells, sweep, system.clock->inverse_spacing[axis], fluxes.faces + variable * sweep.size,
                 inflow + (axis * variables + variable) * tile.size());
    }
  }
  sum_inflows<Dim>(variables * tile.size(), inflow);
  if (system.sources.any()) add_sources<Dim>(system, stage.input, tile, inflow);
  apply_rates(system.layout, stage, tile, inflow);
}

template <int Dim, class FaceFlux>
void run_stage(const System& system, int number, const Block& region, Queue& /*queue*/) {
  if (!system.clock->running) return;
  const Stage stage = Stage::of(system, number);
  const Tiling tiling(region, tile_shape<Dim>);
#pragma omp parallel for if (tiling.count() > 1)
  for (Index n = 0; n < tiling.count(); ++n) {
    advance_tile<Dim, FaceFlux>(system, stage, tiling.tile(n));
    if (stage.is_last()) check_tile<Dim>(system, stage.output, tiling.tile(n));
  }
}

}  // namespace brink::solver::cpu

namespace brink::solver {

template <class Placement>
StageFunction cpu_stage(const System& system, const Scheme& scheme) {
  return with_face_flux<Placement>(system.layout.dimensions, scheme,
                                   [&]<int Dim, class FaceFlux>() { return &cpu::run_stage<Dim, FaceFlux>; });
}

}  // namespace brink::solver
