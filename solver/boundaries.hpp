#pragma once

#include "solver/system.hpp"

namespace brink::solver {

/// The halo cells at both ends of an axis. Stencils run along the axes, so corners are never needed.
BRINK_PORTABLE Block halo_cells(const Layout& layout, int axis) {
  Block block = layout.interior();
  unrolled<3>([&]<int D>() { block.cells[D] = D == axis ? 2 * layout.halo : block.cells[D]; });
  return block;
}

/// The interior position whose state a halo position takes, on an axis of `cells` cells.
BRINK_PORTABLE Index source_position(Boundary boundary, Index position, Index cells) {
  if (boundary == Boundary::periodic) return (position % cells + cells) % cells;
  if (boundary == Boundary::wall) return position < 0 ? -1 - position : 2 * cells - 1 - position;
  return position < 0 ? 0 : cells - 1;
}

/// Fills the n-th of halo_cells(layout, axis).
BRINK_PORTABLE void fill_halo_cell(const System& system, double* state, int axis, Index n) {
  const Layout& layout = system.layout;
  Index3 cell = halo_cells(layout, axis).cell(n);
  const bool upper = cell[axis] >= layout.halo;
  cell[axis] += (upper ? layout.cells[axis] : 0) - layout.halo;
  const Boundary boundary = system.boundaries[axis][upper ? 1 : 0];

  const Index to = layout.place(cell);
  cell[axis] = source_position(boundary, cell[axis], layout.cells[axis]);
  const Index from = layout.place(cell);
  for (int variable = 0; variable < layout.variables(); ++variable) {
    const double value = state[variable * layout.size + from];
    const bool reflected = boundary == Boundary::wall && variable == 1 + axis;
    state[variable * layout.size + to] = reflected ? -value : value;
  }
}

}  // namespace brink::solver
