// Loop bodies that fill the halo of a stage's input.
#pragma once

#include <array>

#include "brink/solver/problem.hpp"
#include "solver/boundary/side_cells.hpp"
#include "solver/physics/euler.hpp"
#include "solver/state/disturbances.hpp"
#include "solver/state/states.hpp"

namespace brink::solver {

BRINK_PORTABLE bool is_far_field(BoundaryKind kind) {
  return kind == BoundaryKind::open || kind == BoundaryKind::pressure;
}

/// How one side of a block gets its halo from the grid's boundary.
struct SideRule {
  bool applies = false;  ///< false where another rank's cells lie beyond
  BoundaryKind kind = BoundaryKind::periodic;
  /// Null unless the side needs values. It holds each halo cell's kind, and then each variable of the given
  /// or the ambient state. A given pressure takes the place of the first.
  const double* table = nullptr;
  bool is_solid = false;  ///< A wall that bears weight keeps its halo of NaN.
  SideCells cells;

  /// Whether any of it may be for ApplyBoundaries.
  [[nodiscard]] BRINK_PORTABLE bool is_copied() const { return applies && !is_solid && !is_far_field(kind); }
  [[nodiscard]] BRINK_PORTABLE BoundaryKind kind_at(Index entry) const {
    return table != nullptr ? static_cast<BoundaryKind>(static_cast<int>(table[entry])) : kind;
  }
  [[nodiscard]] BRINK_PORTABLE const double* given_at(Index entry) const {
    return table + cells.entries + entry;
  }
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

template <class T, std::size_t Count>
BRINK_PORTABLE bool have_contrast(const std::array<T, Count>& a, const std::array<T, Count>& b) {
  int contrasts = 0;
  for (std::size_t n = 0; n < Count; ++n) contrasts += is_contrast(a[n], b[n]) ? 1 : 0;
  return contrasts > 0;
}

/// Fills the halo cells behind one cell of a side, unless that is for FillFarField. A column is an axis.
template <class Eq>
struct ApplyBoundaries {
  using Real = Eq::Real;

  States states;
  Disturbances disturbances;
  int stage;
  std::array<SideRule, 6> rules;
  std::array<int, 6> axes;
  /// How many calls share out the cells behind one: 1, or on a GPU one for each layer.
  int calls;

  /// Along x, the two sides and their layers take turns, because they lie side by side in memory.
  BRINK_PORTABLE void operator()(Index call, Index column) const {
    const Layout& layout = states.layout;
    const int axis = axes[column];
    const int lower = 2 * axis;
    const Index count = rules[lower].cells.count;
    const int turns = 2 * calls;
    if (call >= count * turns) return;
    const Index period = axis == 0 ? turns : count;
    const auto turn = static_cast<int>(axis == 0 ? call % period : call / period);
    const int side = lower + turn % 2;
    const SideRule& rule = rules[side];
    if (!rule.is_copied()) return;
    const SideCells::One within = rule.cells[axis == 0 ? call / period : call % period];
    Real* const own = states.input_of(stage).as<Real>() + within.place;
    const Index edge = along(within.cell, axis);

    for (Index depth = 1 + turn / 2; depth <= layout.halo; depth += calls) {
      const Index entry = within.entry + (depth - 1) * rule.cells.entry_step;
      const BoundaryKind kind = rule.kind_at(entry);
      if (is_far_field(kind)) return;
      typename Eq::State q;
      if (kind == BoundaryKind::state) {
        unrolled<Eq::variables>(
            [&]<int V>() { q[V] = static_cast<Real>(rule.given_at(entry)[V * rule.cells.entries]); });
      } else {
        const Index source = source_position(kind, edge + depth * outward(side), layout.cells[axis]);
        q = layout.load<Eq>(own, (source - edge) * layout.stride[axis]);
      }
      unrolled<Eq::dimensions>([&]<int D>() {
        if (kind == BoundaryKind::wall && D == axis) q[Eq::momentum + D] = -q[Eq::momentum + D];
      });
      const bool differs = disturbances.are_tracked() && have_contrast(q, layout.load<Eq>(own, 0));
      unrolled<Eq::variables>([&]<int V>() { own[V * layout.size + depth * rule.cells.step] = q[V]; });
      if (differs) disturbances.mark(within.cell);
    }
  }
};

/// Finds the highest rate at which waves cross the cells at some sides. A column is a run of one side's
/// cells.
template <class Eq>
struct CheckSides {
  using Value = double;
  static constexpr Index run = 512;

  Eq equations;
  States states;
  bool is_start;
  std::array<SideRule, 6> rules;
  std::array<int, 6> sides;
  Index runs;  ///< for each side

  [[nodiscard]] BRINK_PORTABLE double term(Index n, Index column) const {
    const SideCells& cells = rules[sides[column / runs]].cells;
    const Index number = column % runs * run + n;
    const Clock& clock = *states.clock;
    if (number >= cells.count || !(is_start || clock.running)) return 0;
    const Numbers state = states.after(clock.step + (is_start ? 0 : 1));
    const auto speeds =
        wave_speeds(equations, equations.primitive(states.layout.load<Eq>(state, cells[number].place)));
    std::array<double, Eq::dimensions> rates;
    unrolled<Eq::dimensions>(
        [&]<int D>() { rates[D] = unfused_product(double{speeds[D]}, clock.inverse_spacing[D]); });
    return larger(sum_over_axes<Eq::dimensions>(rates), 0.0);  // which a solid's NaN is not
  }
  BRINK_PORTABLE static double combine(double a, double b) { return larger(a, b); }
  BRINK_PORTABLE void store(Index /*column*/, double rate) const {
    raise_shared(&states.clock->check.side_rate, rate);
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
