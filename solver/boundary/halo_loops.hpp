// Loop bodies that fill the halo of a stage's input.
#pragma once

#include <array>

#include "brink/solver.hpp"
#include "solver/state/disturbances.hpp"
#include "solver/state/states.hpp"

namespace brink::solver {

/// How one side of a block gets its halo from the grid's boundary.
struct SideRule {
  bool applies = false;  ///< false where another rank's cells lie beyond
  BoundaryKind kind = BoundaryKind::periodic;
  /// Null unless the side needs values. It holds each halo cell's kind, and then each variable of the given
  /// or the ambient state. A given pressure takes the place of the first.
  const double* table = nullptr;
  bool is_solid = false;  ///< A wall that bears weight keeps its halo of NaN.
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
    case BoundaryKind::open:
    case BoundaryKind::pressure:
    case BoundaryKind::conditional: break;
  }
  return position < 0 ? 0 : cells - 1;
}

/// Marks a cell at the block's side if a halo cell beyond it, which has just been filled, differs from it.
BRINK_PORTABLE void mark_contrast(const Layout& layout, const Disturbances& disturbances,
                                  const Numbers& state, const Index3& within, Index beyond) {
  if (!disturbances.are_tracked()) return;
  const Index own = layout.place(within);
  int contrasts = 0;
  unrolled<most_variables>([&]<int V>() {
    if (V < layout.variables())
      contrasts += is_contrast(state[V * layout.size + beyond], state[V * layout.size + own]) ? 1 : 0;
  });
  if (contrasts > 0) disturbances.mark(within);
}

/// The interior cell that is nearest to one in the halo across that axis.
BRINK_PORTABLE Index3 nearest_within(const Layout& layout, const Index3& cell, Index axis) {
  return replaced(cell, axis, source_position(BoundaryKind::outflow, along(cell, axis), layout.cells[axis]));
}

/// It changes the sign of one variable, or none. All loads come first, so that they are in flight together.
template <class From>
BRINK_PORTABLE void copy_cell(const Layout& layout, const From& from, Index from_stride, const Numbers& to,
                              Index reversed) {
  std::array<double, most_variables> values{};
  unrolled<most_variables>([&]<int V>() {
    if (V < layout.variables()) values[V] = from[V * from_stride];
  });
  unrolled<most_variables>([&]<int V>() {
    if (V < layout.variables()) to.set(V * layout.size, V == reversed ? -values[V] : values[V]);
  });
}

BRINK_PORTABLE bool is_far_field(BoundaryKind kind) {
  return kind == BoundaryKind::open || kind == BoundaryKind::pressure;
}

/// Fills the halo cells behind one cell of a side, unless that is for FillFarField.
struct ApplyBoundaries {
  States states;
  Disturbances disturbances;
  int stage;
  std::array<SideRule, 6> rules;
  /// How many calls share that out: 1, or on a GPU one for each layer.
  unsigned calls;

  /// An axis's two sides take turns, because the end of one row of cells lies beside the start of the next.
  BRINK_PORTABLE void operator()(Index call, Index axis) const {
    const Index turn = calls == 1 ? call : call / calls;
    const Layout& layout = states.layout;
    const auto side = static_cast<int>(2 * axis + turn % 2);
    const SideRule& rule = rules[side];
    const Block halo = layout.beyond(side);
    const Block first_layer{.offset = halo.offset, .cells = replaced(halo.cells, axis, 1)};
    if (!rule.applies || rule.is_solid || is_far_field(rule.kind) || turn / 2 >= first_layer.size()) return;
    const Index3 first = first_layer.cell(turn / 2);
    const Index first_place = layout.place(first);
    const Index3 within = nearest_within(layout, first, axis);
    const Numbers state = states.input_of(stage);

    for (Index layer = call - turn * calls; layer < layout.halo; layer += calls) {
      const Index position = along(first, axis) + layer;
      const Index to = first_place + layer * layout.stride[axis];
      const double* const entry =
          rule.table != nullptr ? rule.table + halo.number(replaced(first, axis, position)) : nullptr;
      const auto kind = entry != nullptr ? static_cast<BoundaryKind>(static_cast<int>(*entry)) : rule.kind;
      if (is_far_field(kind)) return;
      if (entry != nullptr && kind == BoundaryKind::state) {
        copy_cell(layout, entry + halo.size(), halo.size(), state + to, -1);
      } else {
        const Index from =
            to + (source_position(kind, position, layout.cells[axis]) - position) * layout.stride[axis];
        copy_cell(layout, state + from, layout.size, state + to, kind == BoundaryKind::wall ? 1 + axis : -1);
      }
      mark_contrast(layout, disturbances, state, within, to);
    }
  }
};

/// Copies the cells beside each side into its message, or a message into the halo.
struct CopyMessages {
  States states;
  Disturbances disturbances;
  int stage;
  bool outgoing;
  std::array<Numbers, 6> messages;  ///< which may not exist
  std::array<Block, 6> layers;

  BRINK_PORTABLE void operator()(Index n, Index side) const {
    const Layout& layout = states.layout;
    const Block& layer = layers[side];
    if (!messages[side].exist() || n >= layer.size()) return;
    const Numbers state = states.input_of(stage);
    const Index place = layout.place(layer.cell(n));
    for (int variable = 0; variable < layout.variables(); ++variable) {
      const Index in_message = variable * layer.size() + n;
      if (outgoing) {
        messages[side].set(in_message, state[variable * layout.size + place]);
      } else {
        state.set(variable * layout.size + place, messages[side][in_message]);
      }
    }
    const Index3 within = nearest_within(layout, layer.cell(n), side / 2);
    const bool is_corner =
        within[0] < 0 || within[0] >= layout.cells[0] || within[1] < 0 || within[1] >= layout.cells[1];
    if (!outgoing && !is_corner) mark_contrast(layout, disturbances, state, within, place);
  }
};

}  // namespace brink::solver
