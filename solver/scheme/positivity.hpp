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

#include "solver/physics/roe_average.hpp"
#include "solver/scheme/splitting.hpp"
#include "solver/system.hpp"

namespace brink::solver {

/// A trial state keeps at least this part of the density and pressure that first order gives it. A floor near
/// zero would be positive too, but would leave cells so empty that their speeds stall the run.
inline constexpr double positivity_floor = 0.01;

/// How far one can go from a safe value towards another before meeting the floor.
BRINK_PORTABLE double share_above_floor(double safe, double bold) {
  const double share = (1 - positivity_floor) * safe * reciprocal(safe - bold);
  const double at_least_none = share > 0 ? share : 0;
  return bold >= positivity_floor * safe ? 1 : at_least_none;
}

/// The share of a change that a safe state can take. Pressure is concave in the state, so interpolating it
/// errs on the safe side.
template <int Dim>
BRINK_PORTABLE double admissible_share(const Conserved<Dim>& safe, const Conserved<Dim>& change,
                                       double gamma) {
  const double for_density = share_above_floor(safe[0], safe[0] + change[0]);
  Conserved<Dim> bold;
  unrolled<Dim + 2>([&]<int V>() { bold[V] = safe[V] + for_density * change[V]; });
  return for_density * share_above_floor(to_primitive<Dim>(safe, gamma).p, to_primitive<Dim>(bold, gamma).p);
}

/// Whether a flux comes anywhere near emptying the stage's cells beside its face, of which `lower` is the
/// first. The hybrid scheme limits only such fluxes; a step that fails for it is taken again with all of them
/// limited.
template <int Dim, class Cells>
BRINK_PORTABLE bool is_doubtful(const Conserved<Dim>& flux, const Cells& line, int lower, double gamma) {
  constexpr double kept = 0.5;
  const double lambda = reciprocal(SplittingSpeed::fastest(line, lower));
  const auto margin_of = [&](int cell, double inflow) {
    Conserved<Dim> trial = line.conserved(cell);
    const double rho = trial[0];
    unrolled<Dim + 2>([&]<int V>() {
      trial[V] = multiply_add(inflow, flux[V] - static_cast<double>(line.flux(V, cell)), trial[V]);
    });
    std::array<double, Dim> momentum;
    unrolled<Dim>([&]<int D>() { momentum[D] = trial[1 + D]; });
    const double spare_energy =
        trial[Dim + 1] - kept * reciprocal(gamma - 1) * static_cast<double>(line.p(cell));
    return smaller(trial[0] - kept * rho, 2 * trial[0] * spare_energy - norm_squared<Dim>(momentum));
  };
  return !(smaller(margin_of(lower, -lambda), margin_of(lower + 1, lambda)) > 0);
}

template <int Dim>
struct FluxLimiter {
  double gamma;
  SplittingSpeed splitting;
  double global_lambda;
  /// Of λ times the speed. At bold steps even first order is not surely safe, so the limiter then acts as for
  /// the longest step at which it is.
  double cap;

  BRINK_PORTABLE FluxLimiter(const System& system, int axis) : gamma(system.gamma), splitting{} {
    const Clock& clock = *system.clock;
    const bool is_local = system.scheme.splitting == Splitting::local;
    splitting = {.global = is_local ? 0 : clock.splitting_speed[axis], .local_factor = is_local ? 1.0 : 0.0};
    global_lambda = 2 * clock.dt * clock.splitting_rate() * reciprocal(clock.splitting_speed[axis]);
    cap = is_local || clock.is_automatic ? 1 : HUGE_VAL;
    // Near radius 0, a cell's faces weigh more than a plane's, and its widening takes a share of the step
    // too.
    if (system.rings != nullptr && axis == system.layout.dimensions - 1) {
      global_lambda = HUGE_VAL;
      cap = 1;
    }
  }

  /// The flux between two cells of qⁿ, all in the face's frame. One that is safe comes back unchanged.
  template <bool MayBeLocal = true>
  [[nodiscard]] BRINK_PORTABLE Conserved<Dim> limited(const Conserved<Dim>& high, const Conserved<Dim>& lower,
                                                      const Conserved<Dim>& upper) const {
    const Primitive<Dim> below = to_primitive<Dim>(lower, gamma);
    const Primitive<Dim> above = to_primitive<Dim>(upper, gamma);
    const auto speed_of = [&](const Primitive<Dim>& w) {
      return std::abs(w.velocity[0]) + w.sound_speed(gamma);
    };
    const double speed =
        MayBeLocal ? splitting.chosen(larger(speed_of(below), speed_of(above))) : splitting.global;
    const double lambda = smaller(global_lambda, cap * reciprocal(speed));
    const Conserved<Dim> lower_flux = flux_of<Dim>(lower, below);
    const Conserved<Dim> upper_flux = flux_of<Dim>(upper, above);
    Conserved<Dim> low;
    unrolled<Dim + 2>(
        [&]<int V>() { low[V] = 0.5 * (lower_flux[V] + upper_flux[V] - speed * (upper[V] - lower[V])); });

    const auto share_for = [&](const Conserved<Dim>& q, const Conserved<Dim>& own_flux, double inflow) {
      Conserved<Dim> safe;
      Conserved<Dim> change;
      unrolled<Dim + 2>([&]<int V>() {
        safe[V] = q[V] + inflow * (low[V] - own_flux[V]);
        change[V] = unfused_product(inflow, high[V] - low[V]);
      });
      return admissible_share<Dim>(safe, change, gamma);
    };
    const double for_lower = share_for(lower, lower_flux, -lambda);
    const double for_upper = share_for(upper, upper_flux, lambda);
    const double share = for_lower < for_upper ? for_lower : for_upper;

    Conserved<Dim> blend;
    unrolled<Dim + 2>([&]<int V>() { blend[V] = share < 1 ? low[V] + share * (high[V] - low[V]) : high[V]; });
    return blend;
  }
};

}  // namespace brink::solver
