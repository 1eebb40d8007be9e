// Loop bodies that fill the halo of a stage's input. A row is a cell of a side's layer, and a column is a
// side.
#pragma once

#include <array>

#include "brink/solver.hpp"
#include "solver/scheme/runge_kutta.hpp"

namespace brink::solver {

/// How one side of a block gets its halo from the grid's boundary.
struct SideRule {
  bool applies = false;  ///< false where another rank's cells lie beyond
  BoundaryKind kind = BoundaryKind::periodic;
  /// Null unless there are states or conditions. It holds each halo cell's kind, and then each variable.
  const double* table = nullptr;
};

/// The interior position whose state a halo position takes, on an axis of `cells` cells.
BRINK_PORTABLE Index source_position(BoundaryKind kind, Index position, Index cells) {
  // Without a default, the compiler names any kind that is missing here.
  switch (kind) {
    case BoundaryKind::periodic: return (position % cells + cells) % cells;
    case BoundaryKind::wall: return position < 0 ? -1 - position : 2 * cells - 1 - position;
    case BoundaryKind::outflow:
    case BoundaryKind::state:
    case BoundaryKind::conditional: break;
  }
  return position < 0 ? 0 : cells - 1;
}

/// Marks the cell at the block's side if the halo cell beyond it, which has just been filled, differs from
/// it.
BRINK_PORTABLE void mark_contrast_with(const System& system, const double* state, Index3 cell, Index axis) {
  if (!system.disturbances.are_tracked()) return;
  const Layout& layout = system.layout;
  const double* const beyond = state + layout.place(cell);
  cell[axis] = source_position(BoundaryKind::outflow, cell[axis], layout.cells[axis]);
  const double* const within = state + layout.place(cell);
  for (Index at = 0; at < layout.variables() * layout.size; at += layout.size) {
    if (beyond[at] != within[at]) system.disturbances.mark(cell);
  }
}

struct ApplyBoundaries {
  System system;
  int stage;
  std::array<SideRule, 6> rules;

  BRINK_PORTABLE void operator()(Index n, Index side) const {
    const Layout& layout = system.layout;
    const SideRule& rule = rules[side];
    const Block halo = layout.beyond(static_cast<int>(side));
    if (!rule.applies || n >= halo.size()) return;
    const auto kind =
        rule.table != nullptr ? static_cast<BoundaryKind>(static_cast<int>(rule.table[n])) : rule.kind;
    const Index axis = side / 2;
    Index3 cell = halo.cell(n);
    const Index to = layout.place(cell);
    cell[axis] = source_position(kind, cell[axis], layout.cells[axis]);
    const Index from = layout.place(cell);

    double* const state = Stage::of(system, stage).input;
    const bool given = rule.table != nullptr && kind == BoundaryKind::state;
    for (int variable = 0; variable < layout.variables(); ++variable) {
      double* const array = state + variable * layout.size;
      const double value = given ? rule.table[(1 + variable) * halo.size() + n] : array[from];
      array[to] = kind == BoundaryKind::wall && variable == 1 + axis ? -value : value;
    }
    mark_contrast_with(system, state, halo.cell(n), axis);
  }
};

/// Copies the cells beside each side into its message, or a message into the halo.
struct CopyMessages {
  System system;
  int stage;
  bool outgoing;
  std::array<double*, 6> messages;  ///< null where there is no neighbour

  BRINK_PORTABLE void operator()(Index n, Index side) const {
    const Layout& layout = system.layout;
    const Block layer =
        outgoing ? layout.within(static_cast<int>(side)) : layout.beyond(static_cast<int>(side));
    if (messages[side] == nullptr || n >= layer.size()) return;
    double* const state = Stage::of(system, stage).input;
    double* const cell = state + layout.place(layer.cell(n));
    for (int variable = 0; variable < layout.variables(); ++variable) {
      double& in_message = messages[side][variable * layer.size() + n];
      if (outgoing) {
        in_message = cell[variable * layout.size];
      } else {
        cell[variable * layout.size] = in_message;
      }
    }
    if (!outgoing) mark_contrast_with(system, state, layer.cell(n), side / 2);
  }
};

}  // namespace brink::solver
