#include <omp.h>

#include "devices.hpp"
#include "flows.hpp"
#include "numbers.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(Invariants);

TEST_P(Invariants, ClosedDomainsConserveMassAndEnergy) {
  for (const Boundary boundary : {Boundary::periodic, Boundary::wall}) {
    for (const Precision precision : all_precisions) {
      Simulation simulation(blast(2, {37, 29, 1}, boundary, {.precision = precision}), execution());
      const Totals before = simulation.totals();
      simulation.advance();
      EXPECT_NEAR(simulation.totals().mass, before.mass, 1e-13);
      EXPECT_NEAR(simulation.totals().energy, before.energy, 1e-13);
    }
  }
}

TEST_P(Invariants, AUniformFlowStaysUniform) {
  for (const Precision precision : all_precisions) {
    Problem problem = blast(2, {20, 9, 1}, Boundary::outflow, {.order = 9, .precision = precision});
    problem.initial = {
        .rho = constant(1.2), .velocity = {constant(30), constant(-10)}, .p = constant(101325)};
    problem.time.max_steps = 5;
    EXPECT_EQ(solved(problem, execution()).field(Quantity::rho).values, std::vector(180, 1.2));
  }
}

TEST_P(Invariants, AWallActsAsAMirror) {
  Problem walled = blast(1, {50, 1, 1}, Boundary::wall, {.order = 7});
  walled.initial = {.rho = constant(1), .p = pointwise([](const Point& at) {
                                          return 1 + 3 * std::exp(-square(std::abs(at[0]) - 0.3) / 0.005);
                                        })};
  walled.time.end = 0.7;
  Problem doubled = walled;
  doubled.grid = {.cells = {100, 1, 1}, .lower = {-1, 0, 0}};
  doubled.boundaries = {};
  const Field whole = solved(doubled, execution()).field(Quantity::u);
  EXPECT_LT(largest_difference(solved(walled, execution()).field(Quantity::u).values,
                               std::span(whole.values).last(50)),
            1e-10);
}

TEST_P(Invariants, AProblemAlongOneAxisIsTheSameAlongEach) {
  const auto along = [&](int dimensions, int axis) {
    Problem problem{.grid = {.dimensions = dimensions}, .time = {.end = 0.2, .dt = 0.004}};
    problem.grid.cells[axis] = 40;
    problem.boundaries[axis] = {Boundary::wall, Boundary::outflow};
    problem.initial = {.rho = constant(1),
                       .p = pointwise([=](const Point& at) { return at[axis] < 0.3 ? 2 : 1; })};
    problem.initial.velocity[axis] = constant(-0.1);
    return solved(problem, execution()).conserved(1 + axis).values;
  };
  const std::vector<double> expected = along(1, 0);
  EXPECT_LT(largest_difference(along(2, 1), expected), 1e-11);
  for (int axis = 0; axis < 3; ++axis) EXPECT_LT(largest_difference(along(3, axis), expected), 1e-11);
}

TEST(Threads, DoNotChangeABit) {
  const int before = omp_get_max_threads();
  const auto with = [](int threads) {
    omp_set_num_threads(threads);
    return solved(blast(2, {70, 67, 1}, Boundary::wall), on_cpu).field(Quantity::p).values;
  };
  EXPECT_EQ(with(1), with(3));
  omp_set_num_threads(before);
}

using SolverOnGpu = NeedsGpu;

TEST_F(SolverOnGpu, EveryKernelMatchesTheCpu) {
  const std::array<Index3, 3> shapes{{{300, 1, 1}, {37, 21, 1}, {13, 10, 9}}};  // no tile divides these
  for (int dimensions = 1; dimensions <= 3; ++dimensions) {
    for (const int order : all_orders) {
      for (const Precision precision : all_precisions) {
        SCOPED_TRACE(::testing::Message()
                     << dimensions << "D, order " << order << ", placement " << static_cast<int>(precision));
        Problem problem = blast(dimensions, shapes[dimensions - 1], Boundary::periodic,
                                {.order = order, .precision = precision});
        problem.boundaries[0] = {Boundary::wall, Boundary::outflow};
        problem.time.max_steps = 5;
        problem.wanted = {Quantity::rho, Quantity::u,      Quantity::v,        Quantity::w,
                          Quantity::p,   Quantity::peak_p, Quantity::peak_rho, Quantity::peak_mach};
        const Simulation cpu = solved(problem, on_cpu);
        const Simulation gpu = solved(problem, on_gpu);
        // The devices round FP32 weights differently, which shows wherever the weights are not linear.
        const double tolerance = precision == Precision::w32p64 ? 1e-6 : 1e-11;
        EXPECT_NEAR(gpu.time(), cpu.time(), tolerance);
        for (const Quantity quantity : problem.wanted) {
          EXPECT_LT(largest_difference(gpu.field(quantity).values, cpu.field(quantity).values), tolerance);
        }
      }
    }
  }
}

}  // namespace
}  // namespace brink::testing
