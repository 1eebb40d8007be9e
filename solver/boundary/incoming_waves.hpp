// A side that takes all incoming waves from the ambient gas echoes a sixth of a wave that meets it at 45°,
// and part of any curved front. So the incoming wave φ = p′ − ρc u′ is given what such waves have, by the
// second-order condition of Engquist and Majda (1977):
//
//   ∂φ/∂t = −½ ρc² ∇·u along the side − c φ/L.
//
// For a front that spreads from a distance L, it is that of Bayliss and Turkel (1980).
#pragma once

#include "solver/boundary/far_field_loop.hpp"
#include "solver/physics/radial_cells.hpp"

namespace brink::solver {

/// A loop body that takes φ to the middle of the next step. A cell at several open sides has one φ for them
/// all.
template <class Eq>
struct AdvanceIncomingWaves {
  using Real = Eq::Real;

  States states;
  WallView walls;
  const Ring* rings;
  Eq equations;
  double gamma;
  std::array<SideRule, 6> rules;
  std::array<int, 6> sides;                ///< of the columns
  std::array<double, 3> inverse_distance;  ///< 1/L for the sides across each axis
  Real* waves;                             ///< a copy for even steps and one for odd

  [[gnu::flatten]] BRINK_PORTABLE void operator()(Index n, Index column) const {
    const Layout& layout = states.layout;
    const int side = sides[column];
    if (!states.clock->running || n >= rules[side].cells.count) return;
    const auto [cell, place, entry] = rules[side].cells[n];
    const Real* const state = states.present().as<Real>();
    const double before = waves[states.clock->step % 2 * layout.size + place];
    if (walls.is_solid(place) || rules[side].kind_at(entry) != BoundaryKind::open) return;
    Real& after = waves[(states.clock->step + 1) % 2 * layout.size + place];
    // In a cut cell, a flow along the wall would pass for a divergence.
    if (walls.kind(place).is_cut()) {
      after = 0;
      return;
    }

    double rate = 0;
    int count = 0;
    double most = 0;
    for (int other = 0; other < 2 * Eq::dimensions; ++other) {
      if (!is_open(cell, other)) continue;
      if (other < side) return;
      const SideGas ambient = ambient_beyond(cell, other);
      // The condition is linear, so it is kept from what a strong wave or a jet would make of it.
      if (other == side) most = 0.5 * ambient.p;
      rate += rate_at(cell, other, state, ambient, before);
      ++count;
    }
    after = static_cast<Real>(smaller(larger(before + states.clock->dt * rate / count, -most), most));
  }

  [[nodiscard]] BRINK_PORTABLE bool is_at(const Index3& cell, int side) const {
    return rules[side].applies &&
           along(cell, side / 2) == (side % 2 == 0 ? 0 : states.layout.cells[side / 2] - 1);
  }

  [[nodiscard]] BRINK_PORTABLE BoundaryKind kind_beyond(const Index3& cell, int side) const {
    return rules[side].kind_at(rules[side].cells.of_cell(cell).entry);
  }

  [[nodiscard]] BRINK_PORTABLE bool is_open(const Index3& cell, int side) const {
    return is_at(cell, side) && kind_beyond(cell, side) == BoundaryKind::open;
  }

  [[nodiscard]] BRINK_PORTABLE SideGas ambient_beyond(const Index3& cell, int side) const {
    const SideFrame<Eq> frame{equations, side, gamma};
    const SideCells& cells = rules[side].cells;
    return frame.gas_of(frame.read(rules[side].given_at(cells.of_cell(cell).entry), cells.entries));
  }

  [[nodiscard]] BRINK_PORTABLE double rate_at(const Index3& cell, int side, const Real* state,
                                              const SideGas& ambient, double wave) const {
    constexpr int last = Eq::dimensions - 1;
    double divergence = 0;
    for (int axis = 0; axis <= last; ++axis) {
      const bool is_normal = axis == side / 2;
      const double lower = is_normal ? velocity(state, cell, axis) : face_velocity(state, cell, 2 * axis);
      const double upper = is_normal ? lower : face_velocity(state, cell, 2 * axis + 1);
      divergence += axis == last && rings != nullptr ? -rings[along(cell, last)].inflow(lower, upper, 0.0)
                                                     : (upper - lower) * states.clock->inverse_spacing[axis];
    }
    // It holds for a gas at rest, and fades out in a wind of half the speed of sound.
    const double stillness = larger(0.0, 1 - 2 * ambient.mach(gamma));
    const double spreading = ambient.sound_speed(gamma) * inverse_distance[side / 2];
    return -0.5 * stillness * gamma * ambient.p * divergence -
           smaller(spreading, 1 / states.clock->dt) * wave;
  }

  [[nodiscard]] BRINK_PORTABLE double velocity(const Real* state, const Index3& cell, int axis) const {
    const Index place = states.layout.place(cell);
    return quotient(double{state[(Eq::momentum + axis) * states.layout.size + place]}, double{state[place]});
  }

  [[nodiscard]] BRINK_PORTABLE double face_velocity(const Real* state, const Index3& cell, int side) const {
    const int axis = side / 2;
    const double own = velocity(state, cell, axis);
    Index3 next = moved(cell, axis, outward(side));
    if (is_at(cell, side)) {
      const BoundaryKind kind = kind_beyond(cell, side);
      if (kind != BoundaryKind::periodic) return kind == BoundaryKind::wall ? 0 : own;
      next = replaced(cell, axis, source_position(kind, along(next, axis), states.layout.cells[axis]));
    }
    return walls.kind(states.layout.place(cell)).is_walled(side) ? 0
                                                                 : 0.5 * (own + velocity(state, next, axis));
  }
};

}  // namespace brink::solver
