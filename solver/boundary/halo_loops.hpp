// Loop bodies that fill the halo of a stage's input.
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
    case BoundaryKind::periodic:
      while (position < 0) position += cells;
      while (position >= cells) position -= cells;
      return position;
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
  cell = replaced(cell, axis, source_position(BoundaryKind::outflow, along(cell, axis), layout.cells[axis]));
  const double* const within = state + layout.place(cell);
  int contrasts = 0;
  unrolled<most_variables>([&]<int V>() {
    if (V < layout.variables()) contrasts += beyond[V * layout.size] != within[V * layout.size] ? 1 : 0;
  });
  if (contrasts > 0) system.disturbances.mark(cell);
}

struct ApplyBoundaries {
  System system;
  int stage;
  std::array<SideRule, 6> rules;

  /// An axis's two sides take turns, because the end of one row of cells lies beside the start of the next.
  BRINK_PORTABLE void operator()(Index turn, Index axis) const {
    const Index n = turn / 2;
    const Index side = 2 * axis + turn % 2;
    const Layout& layout = system.layout;
    const SideRule& rule = rules[side];
    const Block halo = layout.beyond(static_cast<int>(side));
    if (!rule.applies || n >= halo.size()) return;
    const auto kind =
        rule.table != nullptr ? static_cast<BoundaryKind>(static_cast<int>(rule.table[n])) : rule.kind;
    const Index3 cell = halo.cell(n);
    const Index position = along(cell, axis);
    const Index to = layout.place(cell);
    const Index from =
        to + (source_position(kind, position, layout.cells[axis]) - position) * layout.stride[axis];

    double* const state = Stage::of(system, stage).input;
    const bool given = rule.table != nullptr && kind == BoundaryKind::state;
    const double* const source = given ? rule.table + halo.size() + n : state + from;
    const Index source_stride = given ? halo.size() : layout.size;
    std::array<double, most_variables> values{};
    unrolled<most_variables>([&]<int V>() {
      if (V < layout.variables()) values[V] = source[V * source_stride];
    });
    unrolled<most_variables>([&]<int V>() {
      if (V < layout.variables())
        state[V * layout.size + to] = kind == BoundaryKind::wall && V == 1 + axis ? -values[V] : values[V];
    });
    mark_contrast_with(system, state, cell, axis);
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
