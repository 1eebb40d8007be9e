// A conservative flux limiter after Hu, Adams and Shu (2013).
//
// Every stage's flux F is pulled towards the first-order flux of qⁿ until a whole Euler step from qⁿ with it
// is physical. Each RK4 stage and the final state are convex combinations of qⁿ and such steps, so they are
// physical too, and no flux has to be kept from one stage to the next.
//
// That Euler step is in turn a convex combination of one trial state for each of the cell's faces,
// qⁿ ∓ λ (F − f(qⁿ)) with λ = 2 × Courant number / splitting speed, so each face is limited on its
// own. With the first-order flux, the trial states are physical up to a Courant number of 0.5.
#pragma once

#include <limits>

#include "solver/physics/roe_average.hpp"
#include "solver/scheme/face_rules.hpp"

namespace brink::solver {

/// A trial state keeps at least this part of the density and pressure that first order gives it. A floor near
/// zero would be positive too, but would leave cells so empty that their speeds stall the run.
inline constexpr double positivity_floor = 0.01;

/// How far one can go from a safe value towards another before meeting the floor.
template <class Real>
BRINK_PORTABLE Real share_above_floor(Real safe, Real bold) {
  const Real share = Real(1 - positivity_floor) * safe * reciprocal(safe - bold);
  const Real at_least_none = share > 0 ? share : 0;
  return bold >= Real(positivity_floor) * safe ? 1 : at_least_none;
}

/// The share of a change that a safe state can take. Pressure is concave in the state, so interpolating it
/// errs on the safe side.
template <class Eq>
BRINK_PORTABLE Eq::Real admissible_share(const Eq& equations, const typename Eq::State& safe,
                                         const typename Eq::State& change) {
  const auto for_density = share_above_floor(safe[Eq::mass], safe[Eq::mass] + change[Eq::mass]);
  typename Eq::State bold;
  unrolled<Eq::variables>([&]<int V>() { bold[V] = safe[V] + for_density * change[V]; });
  return for_density * share_above_floor(equations.primitive(safe).p, equations.primitive(bold).p);
}

/// Whether a flux comes anywhere near emptying the stage's cells beside its face, of which `lower` is the
/// first. The hybrid scheme limits only such fluxes; a step that fails for it is taken again with all of them
/// limited.
template <class Eq, class Cells>
BRINK_PORTABLE bool is_doubtful(const Eq& equations, const typename Eq::State& flux, const Cells& line,
                                int lower) {
  using Real = Eq::Real;
  constexpr Real kept = 0.5;
  const Real lambda = reciprocal(SplittingSpeed<Real>::fastest(line, lower));
  const auto margin_of = [&](int cell, Real inflow) {
    typename Eq::State trial = line.conserved(cell);
    const Real rho = trial[Eq::mass];
    unrolled<Eq::variables>([&]<int V>() {
      trial[V] = multiply_add(inflow, flux[V] - static_cast<Real>(line.flux(V, cell)), trial[V]);
    });
    std::array<Real, Eq::dimensions> momentum;
    unrolled<Eq::dimensions>([&]<int D>() { momentum[D] = trial[Eq::momentum + D]; });
    const Real spare_energy =
        trial[Eq::energy] - kept * equations.heat_per_pressure() * static_cast<Real>(line.p(cell));
    return smaller(trial[Eq::mass] - kept * rho,
                   2 * trial[Eq::mass] * spare_energy - norm_squared<Eq::dimensions>(momentum));
  };
  return !(smaller(margin_of(lower, -lambda), margin_of(lower + 1, lambda)) > 0);
}

template <class Eq>
struct FluxLimiter {
  using Real = Eq::Real;
  using State = Eq::State;
  using Primitives = Eq::Primitives;

  Eq equations;
  SplittingSpeed<Real> splitting;
  Real global_lambda;
  /// Of λ times the speed. At bold steps even first order is not surely safe, so the limiter then acts as for
  /// the longest step at which it is.
  Real cap;

  BRINK_PORTABLE FluxLimiter(const Eq& of, const FaceRules& rules, int axis)
      : equations(of), splitting(rules.splitting<Real>(axis)) {
    constexpr Real unbounded = std::numeric_limits<Real>::infinity();
    const Clock& clock = *rules.clock;
    const bool is_local = rules.scheme.splitting == Splitting::local;
    if (is_local) splitting.local_factor = 1;
    global_lambda =
        static_cast<Real>(2 * clock.dt * clock.splitting_rate() * reciprocal(clock.splitting_speed[axis]));
    cap = is_local || clock.is_automatic ? 1 : unbounded;
    // Near radius 0, a cell's faces weigh more than a plane's, and its widening takes a share of the step
    // too.
    if (axis == rules.radial_axis) {
      global_lambda = unbounded;
      cap = 1;
    }
  }

  /// The flux between two cells of qⁿ, all in the face's frame. One that is safe comes back unchanged.
  template <bool MayBeLocal = true>
  [[nodiscard]] BRINK_PORTABLE State limited(const State& high, const State& lower,
                                             const State& upper) const {
    const Primitives below = equations.primitive(lower);
    const Primitives above = equations.primitive(upper);
    const auto speed_of = [&](const Primitives& w) {
      return std::abs(w.velocity[0]) + equations.sound_speed(w);
    };
    const Real speed =
        MayBeLocal ? splitting.chosen(larger(speed_of(below), speed_of(above))) : splitting.global;
    const Real lambda = smaller(global_lambda, cap * reciprocal(speed));
    const State lower_flux = Eq::flux(lower, below);
    const State upper_flux = Eq::flux(upper, above);
    State low;
    unrolled<Eq::variables>([&]<int V>() {
      low[V] = Real(0.5) * (lower_flux[V] + upper_flux[V] - speed * (upper[V] - lower[V]));
    });

    const auto share_for = [&](const State& q, const State& own_flux, Real inflow) {
      State safe;
      State change;
      unrolled<Eq::variables>([&]<int V>() {
        safe[V] = q[V] + inflow * (low[V] - own_flux[V]);
        change[V] = unfused_product(inflow, high[V] - low[V]);
      });
      return admissible_share(equations, safe, change);
    };
    const Real for_lower = share_for(lower, lower_flux, -lambda);
    const Real for_upper = share_for(upper, upper_flux, lambda);
    const Real share = for_lower < for_upper ? for_lower : for_upper;

    State blend;
    unrolled<Eq::variables>(
        [&]<int V>() { blend[V] = share < 1 ? low[V] + share * (high[V] - low[V]) : high[V]; });
    return blend;
  }
};

/// Limits a rough face's flux, if the scheme does. `start_of(0)` and `start_of(1)` give the cells of qⁿ below
/// and above it.
template <int R, class Eq, class Cells, class StartOf>
BRINK_PORTABLE void keep_positive(typename Eq::State& flux, const Eq& equations, const FaceRules& rules,
                                  bool is_hybrid, int axis, const Cells& line, const StartOf& start_of) {
  if (rules.scheme.positivity && (!is_hybrid || is_doubtful(equations, flux, line, R - 1)))
    flux = FluxLimiter<Eq>(equations, rules, axis).limited(flux, start_of(0), start_of(1));
}

}  // namespace brink::solver
