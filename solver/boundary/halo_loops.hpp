// Loop bodies that fill the halo of a stage's input.
#pragma once

#include <array>

#include "brink/solver.hpp"
#include "solver/boundary/far_field.hpp"
#include "solver/scheme/runge_kutta.hpp"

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
BRINK_PORTABLE void mark_contrast(const System& system, const double* state, const Index3& within,
                                  Index beyond) {
  if (!system.disturbances.are_tracked()) return;
  const Layout& layout = system.layout;
  const Index own = layout.place(within);
  int contrasts = 0;
  unrolled<most_variables>([&]<int V>() {
    if (V < layout.variables())
      contrasts += is_contrast(state[V * layout.size + beyond], state[V * layout.size + own]) ? 1 : 0;
  });
  if (contrasts > 0) system.disturbances.mark(within);
}

/// The interior cell that is nearest to one in the halo across that axis.
BRINK_PORTABLE Index3 nearest_within(const Layout& layout, const Index3& cell, Index axis) {
  return replaced(cell, axis, source_position(BoundaryKind::outflow, along(cell, axis), layout.cells[axis]));
}

/// Fills the halo cells behind one cell of a side.
struct ApplyBoundaries {
  System system;
  int stage;
  std::array<SideRule, 6> rules;
  /// How many calls share that out: 1, or on a GPU without open sides one for each layer.
  unsigned calls;
  const double* incoming_waves;  ///< a copy for even steps and one for odd; null if there are none

  /// An axis's two sides take turns, because the end of one row of cells lies beside the start of the next.
  BRINK_PORTABLE void operator()(Index call, Index axis) const {
    const Index turn = calls == 1 ? call : call / calls;
    const Layout& layout = system.layout;
    const auto side = static_cast<int>(2 * axis + turn % 2);
    const SideRule& rule = rules[side];
    const Block halo = layout.beyond(side);
    const Block first_layer{.offset = halo.offset, .cells = replaced(halo.cells, axis, 1)};
    if (!rule.applies || rule.is_solid || turn / 2 >= first_layer.size()) return;
    const Index3 first = first_layer.cell(turn / 2);
    const Index first_place = layout.place(first);
    const Index3 within = nearest_within(layout, first, axis);
    double* const state = Stage::of(system, stage).input;

    for (Index layer = call - turn * calls; layer < layout.halo; layer += calls) {
      const Index position = along(first, axis) + layer;
      const Index to = first_place + layer * layout.stride[axis];
      const double* const entry =
          rule.table != nullptr ? rule.table + halo.number(replaced(first, axis, position)) : nullptr;
      const auto kind = entry != nullptr ? static_cast<BoundaryKind>(static_cast<int>(*entry)) : rule.kind;
      if (entry != nullptr && kind == BoundaryKind::state) {
        copy_cell(entry + halo.size(), halo.size(), state + to, -1);
      } else if (entry != nullptr && kind == BoundaryKind::open) {
        if (layer == 0) fill_open(side, within, state);
        continue;
      } else if (entry != nullptr && kind == BoundaryKind::pressure) {
        fill_at_pressure(side, entry[halo.size()], state + layout.place(within), state + to);
      } else {
        const Index from =
            to + (source_position(kind, position, layout.cells[axis]) - position) * layout.stride[axis];
        copy_cell(state + from, layout.size, state + to, kind == BoundaryKind::wall ? 1 + axis : -1);
      }
      mark_contrast(system, state, within, to);
    }
  }

  [[nodiscard]] BRINK_PORTABLE SideFrame frame_of(int side) const {
    return {system.layout.dimensions, side / 2, static_cast<double>(outward(side)), system.gamma};
  }

  /// All layers at once, because they share the work.
  BRINK_PORTABLE void fill_open(int side, const Index3& within, double* state) const {
    const Layout& layout = system.layout;
    const Block halo = layout.beyond(side);
    const Index own = layout.place(within);
    const Index step = outward(side) * along(layout.stride, side / 2);
    const double* const ambient =
        rules[side].table + halo.size() + halo.number(moved(within, side / 2, outward(side)));
    const Index ambient_step = outward(side) * halo.number(moved(halo.offset, side / 2, 1));
    const double incoming =
        incoming_waves != nullptr ? incoming_waves[(system.clock->step + 1) % 2 * layout.size + own] : 0;
    bool is_uniform = true;
    bool is_ambient = incoming == 0;
    unrolled<most_variables>([&]<int V>() {
      if (V >= layout.variables()) return;
      is_uniform &= ambient[V * halo.size()] == ambient[V * halo.size() + 2 * ambient_step];
      is_ambient &= ambient[V * halo.size()] == state[V * layout.size + own];
    });

    const SideFrame frame = frame_of(side);
    const auto ambient_at = [&](Index layer) {
      return frame.load(ambient + layer * ambient_step, halo.size());
    };
    const SideGas here =
        is_uniform ? ambient_at(0) : extrapolated(ambient_at(2), ambient_at(1), ambient_at(0));
    const SideGas last = frame.load(state + own, layout.size);
    const SideGas beyond = is_ambient ? here : beyond_open_side(last, here, incoming, system.gamma);
    const double slope =
        along(layout.cells, side / 2) < 2 || is_ambient
            ? 0
            : outgoing_slope(frame.load(state + own - step, layout.size), last,
                             is_uniform ? 0 : here.p - extrapolated(ambient_at(1), ambient_at(0), here).p,
                             system.gamma) *
                  smaller(1.0, beyond.p * reciprocal(last.p));
    for (Index layer = 0; layer < layout.halo; ++layer) {
      double* const to = state + own + (layer + 1) * step;
      if (is_ambient) {
        copy_cell(ambient + layer * ambient_step, halo.size(), to, -1);
      } else {
        const SideGas gas = with_outgoing_sound(beyond, static_cast<double>(layer + 1) * slope, system.gamma);
        frame.store(to, layout.size, is_uniform ? gas : carried(gas, here, ambient_at(layer)));
      }
    }
    if (system.disturbances.are_tracked() && !(is_ambient && is_uniform) && !system.walls.is_solid(own))
      system.disturbances.mark(within);
  }

  BRINK_PORTABLE void fill_at_pressure(int side, double p, const double* within, double* to) const {
    const SideFrame frame = frame_of(side);
    const SideGas inside = frame.load(within, system.layout.size);
    if (inside.p == p || leaves_supersonically(inside, system.gamma)) {
      copy_cell(within, system.layout.size, to, -1);
    } else {
      frame.store(to, system.layout.size, brought_to(inside, p, 1, system.gamma));
    }
  }

  /// It changes the sign of one variable, or none. All loads come first, so that they are in flight together.
  BRINK_PORTABLE void copy_cell(const double* from, Index from_stride, double* to, Index reversed) const {
    const Layout& layout = system.layout;
    std::array<double, most_variables> values{};
    unrolled<most_variables>([&]<int V>() {
      if (V < layout.variables()) values[V] = from[V * from_stride];
    });
    unrolled<most_variables>([&]<int V>() {
      if (V < layout.variables()) to[V * layout.size] = V == reversed ? -values[V] : values[V];
    });
  }
};

/// Copies the cells beside each side into its message, or a message into the halo.
struct CopyMessages {
  System system;
  int stage;
  bool outgoing;
  std::array<double*, 6> messages;  ///< null where there is none
  std::array<Block, 6> layers;

  BRINK_PORTABLE void operator()(Index n, Index side) const {
    const Layout& layout = system.layout;
    const Block& layer = layers[side];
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
    const Index3 within = nearest_within(layout, layer.cell(n), side / 2);
    const bool is_corner =
        within[0] < 0 || within[0] >= layout.cells[0] || within[1] < 0 || within[1] >= layout.cells[1];
    if (!outgoing && !is_corner) mark_contrast(system, state, within, cell - state);
  }
};

}  // namespace brink::solver
