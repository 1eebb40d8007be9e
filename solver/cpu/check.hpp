// The check of a step's result, on the CPU.
#pragma once

#include <algorithm>

#include "solver/cpu/tiles.hpp"
#include "solver/scheme/stage_inputs.hpp"

namespace brink::solver::cpu {

/// Adds the cells' speeds and densities to the check, and returns whether all of gas are sound. Maxima are
/// kept for each column, so that the loop vectorises.
template <class Eq>
BRINK_VECTORISED bool check_quickly(const StageInputs<Eq>& inputs, const RealOf<Eq>* state, const Block& tile,
                                    StateCheck& check) {
  const Layout layout = inputs.layout;
  const Eq equations = inputs.equations;
  const Index length = tile.cells[0];
  std::array<std::array<RealOf<Eq>, tile_shape<Eq::dimensions>[0]>, Eq::dimensions + 2> most{};
  int unphysical = 0;
  for_each_row(tile.cells, [&](Index y, Index z) {
    const RealOf<Eq>* const row = state + layout.place(tile.offset) + layout.row(y, z);
    BRINK_INDEPENDENT
    for (Index x = 0; x < length; ++x) {
      const auto q = layout.load<Eq>(row, x);
      const auto w = equations.primitive(q);
      const auto speeds = wave_speeds(equations, w);
      unrolled<Eq::dimensions>([&]<int D>() { most[D][x] = larger(speeds[D], most[D][x]); });
      most[Eq::dimensions][x] = larger(w.rho, most[Eq::dimensions][x]);
      most[Eq::dimensions + 1][x] = larger(fastest_wave(equations, w), most[Eq::dimensions + 1][x]);
      unphysical += (w.is_physical() ? 0 : 1) + (is_strained<Eq>(q, w) ? 1 : 0);
    }
    if (!inputs.walls.any()) return;
    const CellKind* const kinds = inputs.walls.kinds + (row - state);
    for (Index x = 0; x < length; ++x) unphysical -= kinds[x].is_solid() ? 1 : 0;
  });
  if (unphysical > 0) return false;
  for (int axis = 0; axis < Eq::dimensions; ++axis) raise_to(check.speed[axis], std::ranges::max(most[axis]));
  raise_to(check.density, std::ranges::max(most[Eq::dimensions]));
  raise_to(check.fastest, std::ranges::max(most[Eq::dimensions + 1]));
  return true;
}

template <class Eq>
void check_each(const StageInputs<Eq>& inputs, const RealOf<Eq>* state, const Block& tile,
                StateCheck& check) {
  const Layout& layout = inputs.layout;
  for_each_row(tile.cells, [&](Index y, Index z) {
    const Index first = layout.place(tile.offset) + layout.row(y, z);
    for (Index place = first; place < first + tile.cells[0]; ++place)
      check_cell(inputs.equations, layout.load<Eq>(state, place), place, inputs.walls, check);
  });
}

/// Adds a tile to the clock's check.
template <class Eq>
void check_tile(const StageInputs<Eq>& inputs, const RealOf<Eq>* state, const Block& tile) {
  StateCheck check;
  if (!check_quickly<Eq>(inputs, state, tile, check)) check_each<Eq>(inputs, state, tile, check);
#pragma omp critical(brink_state_check)
  inputs.clock->check.merge(check);
}

}  // namespace brink::solver::cpu
