#pragma once

#include "solver/boundary/far_field.hpp"
#include "solver/boundary/halo_loops.hpp"

namespace brink::solver {

/// A loop body that fills the halo behind each cell of an open side, or of one of given pressure. It is apart
/// from ApplyBoundaries, which its registers would slow. A column is a side.
template <class Eq>
struct FillFarField {
  using Real = Eq::Real;
  using Values = SideFrame<Eq>::Values;

  States states;
  Disturbances disturbances;
  WallView walls;
  Eq equations;
  double gamma;
  int stage;
  std::array<SideRule, 6> rules;
  std::array<int, 6> sides;
  const Real* incoming_waves;  ///< a copy for even steps and one for odd, if there are any

  BRINK_VECTORISED BRINK_PORTABLE void operator()(Index n, Index column) const {
    const int side = sides[column];
    if (n >= rules[side].cells.count) return;
    const SideCells::One within = rules[side].cells[n];
    const BoundaryKind kind = rules[side].kind_at(within.entry);
    Real* const own = states.input_of(stage).as<Real>() + within.place;
    if (kind == BoundaryKind::open) fill_open(side, within, own);
    if (kind == BoundaryKind::pressure) fill_at_pressure(side, within, own);
  }

  /// All layers at once, because they share the work. The loads come first, so that they are in flight
  /// together.
  BRINK_PORTABLE void fill_open(int side, const SideCells::One& within, Real* own) const {
    const Layout& layout = states.layout;
    const SideCells& cells = rules[side].cells;
    const SideFrame<Eq> frame{equations, side, gamma};
    const auto ambient_in = [&](Index layer) {
      return frame.read(rules[side].given_at(within.entry + layer * cells.entry_step), cells.entries);
    };
    const auto ambient_at = [&](Index layer) { return frame.gas_of(ambient_in(layer)); };
    const Values in_last = frame.read(own, layout.size);
    const Values in_the_one_before = frame.read(own - cells.step, layout.size);
    const CellKind kind = walls.kind(within.place);
    const double incoming = incoming_waves != nullptr
                                ? incoming_waves[(states.clock->step + 1) % 2 * layout.size + within.place]
                                : 0;
    const Values nearest = ambient_in(0);
    const Values third = ambient_in(2);
    bool is_uniform = true;
    bool is_ambient = incoming == 0;
    unrolled<Eq::variables>([&]<int V>() {
      is_uniform &= nearest[V] == third[V];
      is_ambient &= nearest[V] == in_last[V];
    });

    if (disturbances.are_tracked() && !(is_ambient && is_uniform) && !kind.is_solid())
      disturbances.mark(within.cell);
    if (is_ambient) {
      for (Index layer = 0; layer < layout.halo; ++layer)
        frame.write(own + (layer + 1) * cells.step, layout.size, ambient_in(layer));
      return;
    }
    const SideGas here =
        is_uniform ? frame.gas_of(nearest) : extrapolated(ambient_at(2), ambient_at(1), ambient_at(0));
    const double own_gamma = frame.gamma_of(in_last);
    const SideGas last = frame.gas_of(in_last);
    const SideGas before = frame.gas_of(in_the_one_before);
    const double ambient_slope = is_uniform ? 0 : here.p - extrapolated(ambient_at(1), ambient_at(0), here).p;
    const double whole_slope = outgoing_slope(before, last, ambient_slope, own_gamma);
    const SideGas beyond = beyond_open_side(last, here, passive(incoming, last, here, own_gamma), own_gamma);
    const bool has_slope = along(layout.cells, side / 2) > 1 && !kind.is_walled(side ^ 1);
    const double slope = has_slope ? whole_slope * smaller(1.0, beyond.p * reciprocal(last.p)) : 0;
    for (Index layer = 0; layer < layout.halo; ++layer) {
      const SideGas gas = with_outgoing_sound(beyond, static_cast<double>(layer + 1) * slope, own_gamma);
      frame.write(own + (layer + 1) * cells.step, layout.size,
                  frame.values_of(is_uniform ? gas : carried(gas, here, ambient_at(layer)),
                                  beyond.velocity[0] < 0 ? nearest : in_last));
    }
  }

  BRINK_PORTABLE void fill_at_pressure(int side, const SideCells::One& within, Real* own) const {
    const Layout& layout = states.layout;
    const SideCells& cells = rules[side].cells;
    const SideFrame<Eq> frame{equations, side, gamma};
    const Values in_last = frame.read(own, layout.size);
    const SideGas inside = frame.gas_of(in_last);
    for (Index layer = 0; layer < layout.halo; ++layer) {
      const double p = *rules[side].given_at(within.entry + layer * cells.entry_step);
      const bool is_kept = inside.p == p || leaves_supersonically(inside, frame.gamma_of(in_last));
      const Values values =
          is_kept ? in_last : frame.values_of(brought_to(inside, p, 1, frame.gamma_of(in_last)), in_last);
      frame.write(own + (layer + 1) * cells.step, layout.size, values);
      if (disturbances.are_tracked() && have_contrast(values, in_last)) disturbances.mark(within.cell);
    }
  }
};

}  // namespace brink::solver
