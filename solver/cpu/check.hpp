// The check of a step's result, on the CPU.
#pragma once

#include <algorithm>

#include "solver/cpu/tiles.hpp"
#include "solver/system.hpp"

namespace brink::solver::cpu {

/// Adds the cells' speeds and densities to the check, and returns whether all of gas are physical. Maxima are
/// kept for each column, so that the loop vectorises.
template <int Dim>
BRINK_VECTORISED bool check_quickly(const System& system, const double* state, const Block& tile,
                                    StateCheck& check) {
  const Layout layout = system.layout;
  const double gamma = system.gamma;
  const Index length = tile.cells[0];
  std::array<std::array<double, tile_shape<Dim>[0]>, Dim + 1> most{};
  Index unphysical = 0;
  for_each_row(tile.cells, [&](Index y, Index z) {
    const double* const row = state + layout.place(tile.offset) + layout.row(y, z);
    BRINK_INDEPENDENT
    for (Index x = 0; x < length; ++x) {
      const Primitive<Dim> w = to_primitive<Dim>(layout.load<Dim>(row, x), gamma);
      const auto speeds = w.wave_speeds(gamma);
      unrolled<Dim>([&]<int D>() { most[D][x] = larger(speeds[D], most[D][x]); });
      most[Dim][x] = larger(w.rho, most[Dim][x]);
      unphysical += w.is_physical() ? 0 : 1;
    }
    if (!system.walls.any()) return;
    const CellKind* const kinds = system.walls.kinds + (row - state);
    for (Index x = 0; x < length; ++x) unphysical -= kinds[x].is_solid() ? 1 : 0;
  });
  if (unphysical > 0) return false;
  for (int axis = 0; axis < Dim; ++axis) raise_to(check.speed[axis], std::ranges::max(most[axis]));
  raise_to(check.density, std::ranges::max(most[Dim]));
  return true;
}

template <int Dim>
void check_each(const System& system, const double* state, const Block& tile, StateCheck& check) {
  const Layout& layout = system.layout;
  for_each_row(tile.cells, [&](Index y, Index z) {
    const Index first = layout.place(tile.offset) + layout.row(y, z);
    for (Index place = first; place < first + tile.cells[0]; ++place)
      check_cell<Dim>(layout.load<Dim>(state, place), system.gamma, place, system.walls, check);
  });
}

/// Adds a tile to the clock's check.
template <int Dim>
void check_tile(const System& system, const double* state, const Block& tile) {
  StateCheck check;
  if (!check_quickly<Dim>(system, state, tile, check)) check_each<Dim>(system, state, tile, check);
#pragma omp critical(brink_state_check)
  system.clock->check.merge(check);
}

}  // namespace brink::solver::cpu
