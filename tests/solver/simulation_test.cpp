#include "devices.hpp"
#include "errors.hpp"
#include "flows.hpp"
#include "numbers.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(Stepping);

TEST_P(Stepping, LandsOnTheEndWithoutASliver) {
  Problem problem = entropy_wave(8);
  problem.time = {.end = 3, .dt = 0.01};  // 300 of these sum to just under 3
  const Simulation simulation = solved(problem, execution());
  EXPECT_EQ(simulation.steps(), 300);
  EXPECT_EQ(simulation.time(), 3);
}

TEST_P(Stepping, TheCourantNumberSetsTheStep) {
  const Problem problem{.grid = {.dimensions = 2, .cells = {10, 20, 1}},
                        .initial = {.rho = constant(1.4), .velocity = {constant(-0.5)}, .p = constant(1)},
                        .time = {.end = 1, .cfl = 0.7, .max_steps = 3}};
  EXPECT_NEAR(solved(problem, execution()).time(), 3 * 0.7 / (1.5 * 10 + 1 * 20), 1e-15);
}

TEST_P(Stepping, PausingBetweenStepsChangesNothing) {
  const Problem problem = blast(2, {20, 20, 1}, BoundaryKind::wall);
  Simulation paused(problem, execution());
  paused.advance(HUGE_VAL, 3);
  EXPECT_EQ(paused.steps(), 3);
  EXPECT_FALSE(paused.finished());
  paused.advance();
  EXPECT_EQ(paused.field(Quantity::p).values, solved(problem, execution()).field(Quantity::p).values);
}

TEST_P(Stepping, PeaksAreMaximaOverAllSteps) {
  for (const auto& [peak, plain] :
       {std::pair(Quantity::peak_p, Quantity::p), std::pair(Quantity::peak_rho, Quantity::rho),
        std::pair(Quantity::peak_mach, Quantity::mach)}) {
    Problem problem = blast(2, {20, 18, 1}, BoundaryKind::wall);
    problem.wanted = {peak};
    Simulation simulation(problem, execution());
    std::vector<double> largest = simulation.field(plain).values;
    while (!simulation.finished()) {
      simulation.advance(HUGE_VAL, simulation.steps() + 1);
      std::ranges::transform(largest, simulation.field(plain).values, largest.begin(), std::ranges::max);
    }
    EXPECT_LT(largest_difference(simulation.field(peak).values, largest), 1e-14);
  }
}

TEST_P(Stepping, ABlowUpIsDescribedAndKeepsTheLastGoodState) {
  Problem problem = blast(1, {64, 1, 1}, BoundaryKind::periodic);
  problem.time = {.end = 10, .dt = 0.02};
  Simulation simulation(problem, execution());
  EXPECT_THAT(error_of<NumericalError>([&] { simulation.advance(); }),
              AllOf(HasSubstr("blew up in step"), HasSubstr("at x = "), HasSubstr("smaller dt")));
  problem.time.max_steps = simulation.steps();
  EXPECT_EQ(simulation.field(Quantity::p).values, solved(problem, execution()).field(Quantity::p).values);
}

TEST_P(Stepping, ACheckpointGoesOnToTheBit) {
  Problem problem = blast(2, {20, 18, 1}, BoundaryKind::wall, for_shocks());
  problem.wanted = {Quantity::peak_p};
  Simulation first(problem, execution());
  first.advance(HUGE_VAL, 7);
  Simulation second(problem, execution(), checkpoint_of(first));
  first.advance();
  second.advance();
  EXPECT_EQ(second.steps(), first.steps());
  EXPECT_EQ(second.conserved(3).values, first.conserved(3).values);
  EXPECT_EQ(second.field(Quantity::peak_p).values, first.field(Quantity::peak_p).values);
}

TEST_P(Stepping, APauseOnRequestChangesNothing) {
  const Problem problem = entropy_wave(32);
  Execution pausing = execution();
  pausing.should_pause = [] { return true; };
  Simulation simulation(problem, pausing);
  simulation.advance();
  EXPECT_FALSE(simulation.finished());
  while (!simulation.finished()) simulation.advance();
  EXPECT_EQ(simulation.conserved(0).values, solved(problem, execution()).conserved(0).values);
}

TEST(Problems, ThatCannotBeSolvedAreRefusedWithTheCause) {
  const auto refusal = [](const auto& spoil) {
    Problem problem = entropy_wave(4);
    spoil(problem);
    return error_of([&] { return Simulation(problem, on_cpu); });
  };
  EXPECT_THAT(refusal([](Problem& p) { p.scheme.order = 6; }), HasSubstr("5, 7 or 9"));
  EXPECT_THAT(refusal([](Problem& p) { p.boundaries[0][1].kind = BoundaryKind::wall; }),
              HasSubstr("both be periodic"));
  EXPECT_THAT(refusal([](Problem& p) { p.initial.p = constant(-1); }),
              HasSubstr("initial p is -1 at x = 0.125"));
  EXPECT_THAT(refusal([](Problem& p) { p.grid.cells[0] = Index{1} << 42; }), HasSubstr("TB of host memory"));
}

}  // namespace
}  // namespace brink::testing
