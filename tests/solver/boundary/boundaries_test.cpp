#include "devices.hpp"
#include "errors.hpp"
#include "flows.hpp"
#include "numbers.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(Boundaries);

Boundary given(const StateFunction& state, bool steady = false) {
  return {.kind = BoundaryKind::state, .state = state, .steady = steady};
}

Boundary either(const FieldFunction& where, const Boundary& then, const Boundary& otherwise) {
  return {.kind = BoundaryKind::conditional, .where = where, .branches = {then, otherwise}};
}

TEST_P(Boundaries, AWaveFedInAcrossTheSidesKeepsFifthOrder) {
  const StateFunction wave{.rho = evolving([](const Point& at, double t) {
                             return 1 + 0.2 * std::sin(two_pi * (at[0] + at[1] - 0.5 * t));
                           }),
                           .velocity = {constant(0.3), constant(0.2)},
                           .p = constant(1)};
  const std::vector<Index> cells{24, 48};
  std::vector<double> errors;
  for (const Index n : cells) {
    Problem problem{.grid = {.dimensions = 2, .cells = {n, n, 1}}, .initial = wave, .time = {.end = 1}};
    problem.boundaries.fill({given(wave), given(wave)});
    errors.push_back(error_norms(solved(problem, execution()).field(Quantity::rho), wave.rho, 1).l2);
  }
  EXPECT_NEAR(fitted_order(cells, errors), 5, 0.3);
}

TEST_P(Boundaries, AnInflowFarFasterThanTheGasDrivesTheRightShock) {
  // Behind a Mach 20 shock in a gas with unit sound speed.
  const StateFunction shocked{
      .rho = constant(1.4 * 960 / 162), .velocity = {constant(20 * (1 - 162.0 / 960))}, .p = constant(466.5)};
  constexpr double start = 0.1;
  const auto started = evolving([](const Point&, double t) { return t >= start; });
  for (const bool from_the_start : {true, false}) {
    Problem problem{.grid = {.cells = {200, 1, 1}},
                    .initial = {.rho = constant(1.4), .p = constant(1)},
                    .scheme = for_shocks(),
                    .time = {.end = from_the_start ? 0.03 : start + 0.03}};
    const Boundary wall{.kind = BoundaryKind::wall};
    problem.boundaries[0] = {from_the_start ? given(shocked, true) : either(started, given(shocked), wall),
                             wall};
    const std::vector<double> p = solved(problem, execution()).field(Quantity::p).values;
    EXPECT_NEAR(std::ranges::count_if(p, [](double value) { return value > 233; }), 120, 1);
    EXPECT_NEAR(p[60], 466.5, 0.01 * 466.5);
  }
}

TEST_P(Boundaries, AConditionPicksEachCellsKind) {
  // Gas moves at 0.1 towards x_upper, of which a quarter is open and the rest is wall, by two conditions.
  const auto below = [](double limit) { return pointwise([=](const Point& at) { return at[1] < limit; }); };
  const Boundary wall{.kind = BoundaryKind::wall};
  const Boundary unused = given({.rho = constant(-1), .p = constant(-1)});
  Problem problem{.grid = {.dimensions = 2, .cells = {16, 16, 1}},
                  .initial = {.rho = constant(2), .velocity = {constant(0.1)}, .p = constant(1)},
                  .time = {.end = 1e-5}};
  problem.boundaries[0] = {
      either(below(2), wall, unused),
      either(below(0.5), either(below(0.25), wall, {.kind = BoundaryKind::outflow}), wall)};
  EXPECT_NEAR((2 - solved(problem, execution()).totals().mass) / 1e-5, 0.25 * 2 * 0.1, 1e-5);
}

TEST_P(Boundaries, AStateThatTurnsUnphysicalIsRefusedAndTheFlowKept) {
  Problem problem = entropy_wave(16);
  problem.time = {.end = 1, .dt = 1.0 / 64};
  StateFunction state = problem.initial;
  state.p = evolving([](const Point&, double t) { return t <= 0.25 ? 1 / 1.4 : -2; });
  problem.boundaries[0] = {Boundary{.kind = BoundaryKind::outflow}, given(state)};
  Simulation simulation(problem, execution());
  EXPECT_THAT(error_of([&] { simulation.advance(); }),
              HasSubstr("the x_upper boundary's p is -2 at x = 1.03125"));
  EXPECT_EQ(simulation.time(), 0.25);
}

}  // namespace
}  // namespace brink::testing
