// The automatic step in a gas with one speed of sound, where no hot spot shortens it.
#include "devices.hpp"
#include "flows.hpp"
#include "numbers.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(LongSteps);

/// A box of gas whose speed of sound is 1, with that much noise in its pressure.
Problem noisy_box(int dimensions, Index cells, BoundaryKind kind, double noise, double wind = 0) {
  Problem problem{.grid = {.dimensions = dimensions, .cells = {cells, cells, dimensions == 3 ? cells : 1}},
                  .initial = {.rho = constant(1.4), .p = constant(1)},
                  .time = {.end = 1000}};
  std::fill_n(problem.initial.velocity.begin(), dimensions, constant(wind));
  problem.boundaries.fill(sides(kind, kind));
  problem.ambient = problem.initial;
  problem.initial.p = [noise](Field& field, double /*time*/) {
    for (Index n = 0; n < field.block.size(); ++n)
      field.values[n] = 1 + noise * std::sin(two_pi * Random{.seed = 3}.uniform(n));
  };
  problem = with_preset(problem);
  problem.time.max_steps = 250;
  return problem;
}

/// The highest second difference of the pressure along x, after a start at full length.
double spike_left_in(const Problem& problem, const Execution& execution) {
  const Simulation first(problem, execution);
  Simulation simulation(problem, execution, {.step = 16, .conserved = [&](int variable, Field& field) {
                                               field = first.conserved(variable);
                                             }});
  simulation.advance();
  const Field p = simulation.field(Quantity::p);
  double most = 0;
  for (Index n = 0; n < p.block.size(); ++n) {
    if (n % p.block.cells[0] > 1)
      most = std::max(most, std::abs(p.values[n] - 2 * p.values[n - 1] + p.values[n - 2]));
  }
  return most;
}

// Noise that is rough enough for WENO is damped harder than linear theory says, and too long a step then
// turns it into spikes that feed themselves.
TEST_P(LongSteps, LetNoSpikeFeedItself) {
  for (const double noise : {3e-4, 3e-3, 0.1}) {
    EXPECT_LT(spike_left_in(noisy_box(3, 16, BoundaryKind::periodic, noise), execution()), 0.1 * noise)
        << noise;
    for (const BoundaryKind kind : {BoundaryKind::open, BoundaryKind::outflow}) {
      EXPECT_LT(spike_left_in(noisy_box(3, 8, kind, noise), execution()), 0.1 * noise) << noise;
      EXPECT_LT(spike_left_in(noisy_box(2, 16, kind, noise), execution()), 0.1 * noise) << noise;
    }
  }
}

TEST_P(LongSteps, StayStableInAWindAlongTheDiagonal) {
  for (const double wind : {0.3, 3.0}) {
    EXPECT_LT(spike_left_in(noisy_box(3, 12, BoundaryKind::periodic, 1e-5, wind), execution()), 1e-6) << wind;
    EXPECT_LT(spike_left_in(noisy_box(2, 16, BoundaryKind::periodic, 1e-5, wind), execution()), 1e-6) << wind;
  }
}

TEST_P(LongSteps, ReachTheirCourantNumbersInStillGas) {
  for (const auto& [dimensions, kind, courant] :
       {std::tuple(3, BoundaryKind::wall, 1.9), {3, BoundaryKind::open, 1.7}, {2, BoundaryKind::open, 1.6}}) {
    Simulation simulation(noisy_box(dimensions, 8, kind, 0), execution());
    simulation.advance(HUGE_VAL, 20);
    const double before = simulation.time();
    simulation.advance(HUGE_VAL, 21);
    EXPECT_NEAR((simulation.time() - before) * 8 * dimensions, courant, 1e-12);
  }
}

}  // namespace
}  // namespace brink::testing
