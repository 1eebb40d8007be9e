// Each GPU kernel against the CPU.
#include "devices.hpp"
#include "flows.hpp"
#include "numbers.hpp"

namespace brink::testing {
namespace {

using SolverOnGpu = NeedsGpu;

void expect_same_on_both_devices(Problem problem) {
  problem.time.max_steps = 5;
  problem.wanted = {Quantity::rho, Quantity::u,      Quantity::v,        Quantity::w,
                    Quantity::p,   Quantity::peak_p, Quantity::peak_rho, Quantity::peak_mach};
  const Simulation cpu = solved(problem, on_cpu);
  const Simulation gpu = solved(problem, on_gpu);
  // The devices round FP32 weights differently, which shows wherever the weights are not linear.
  const double tolerance = problem.scheme.precision == Precision::w32p64 ? 1e-6 : 1e-11;
  EXPECT_NEAR(gpu.time(), cpu.time(), tolerance);
  for (const Quantity quantity : problem.wanted) {
    const std::vector<double> expected = cpu.field(quantity).values;
    const double size = std::max(1.0, std::ranges::max(expected));  // Mach numbers reach the hundreds
    EXPECT_LT(largest_difference(gpu.field(quantity).values, expected), tolerance * size)
        << static_cast<int>(quantity);
  }
}

/// No tile divides these.
constexpr std::array<Index3, 3> ragged_shapes{{{700, 1, 1}, {37, 21, 1}, {19, 21, 18}}};

TEST_F(SolverOnGpu, EveryKernelMatchesTheCpu) {
  for (int dimensions = 1; dimensions <= 3; ++dimensions) {
    for (const Variables variables : all_variables) {
      for (const auto& [order, precision] : orders_and_placements()) {
        SCOPED_TRACE(::testing::Message()
                     << dimensions << "D, order " << order << ", placement " << static_cast<int>(precision)
                     << ", variables " << static_cast<int>(variables));
        Problem problem = blast(dimensions, ragged_shapes[dimensions - 1], BoundaryKind::periodic,
                                {.order = order, .precision = precision, .variables = variables});
        problem.boundaries[0] = sides(BoundaryKind::wall, BoundaryKind::outflow);
        expect_same_on_both_devices(problem);
      }
    }
  }
}

TEST_F(SolverOnGpu, TheHybridSchemeMatchesTheCpu) {
  for (int dimensions = 1; dimensions <= 3; ++dimensions) {
    for (const auto& [order, precision] : orders_and_placements()) {
      SCOPED_TRACE(::testing::Message()
                   << dimensions << "D, order " << order << ", placement " << static_cast<int>(precision));
      expect_same_on_both_devices(with_preset(
          blast(dimensions, ragged_shapes[dimensions - 1], BoundaryKind::wall), order, precision));
    }
  }
}

TEST_F(SolverOnGpu, EveryMixOfTheSchemesKeysMatchesTheCpu) {
  for (const Variables variables : all_variables) {
    for (const auto& [splitting, hybrid] :
         {std::pair(Splitting::local, false), std::pair(Splitting::global, true),
          std::pair(Splitting::local, true)}) {
      SCOPED_TRACE(::testing::Message() << "variables " << static_cast<int>(variables) << ", splitting "
                                        << static_cast<int>(splitting) << ", hybrid " << hybrid);
      expect_same_on_both_devices(blast(3, ragged_shapes[2], BoundaryKind::wall,
                                        {.variables = variables, .splitting = splitting, .hybrid = hybrid}));
    }
  }
}

TEST_F(SolverOnGpu, AGridTooLongForOneLaunchMatchesTheCpu) {
  expect_same_on_both_devices(blast(2, {3, 70'000, 1}, BoundaryKind::wall));
  expect_same_on_both_devices(with_preset(blast(3, {3, 3, 33'000}, BoundaryKind::wall)));
}

TEST_F(SolverOnGpu, TheLossyKernelsMatchTheCpuToTheirRounding) {
  for (int dimensions = 1; dimensions <= 3; ++dimensions) {
    for (const int order : all_orders) {
      for (const auto& [precision, rounding] :
           {std::pair(Precision::fp32, 1e-5), std::pair(Precision::w32p64_naive, 1e-3)}) {
        Problem problem = blast(dimensions, ragged_shapes[dimensions - 1], BoundaryKind::wall,
                                {.order = order, .precision = precision, .positivity = order == 7});
        problem.time.max_steps = 3;
        EXPECT_LT(largest_difference(solved(problem, on_gpu).conserved(0).values,
                                     solved(problem, on_cpu).conserved(0).values),
                  rounding)
            << dimensions << "D, order " << order;
      }
    }
  }
}

TEST_F(SolverOnGpu, TheLimiterMatchesTheCpu) {
  for (int dimensions = 1; dimensions <= 3; ++dimensions) {
    for (const Variables variables : all_variables) {
      SCOPED_TRACE(::testing::Message() << dimensions << "D, variables " << static_cast<int>(variables));
      Problem problem = blast(dimensions, ragged_shapes[dimensions - 1], BoundaryKind::wall,
                              {.variables = variables, .positivity = true});
      problem.initial.p = pointwise(
          [](const Point& at) { return std::sin(9 * at[0] + 7 * at[1] + 5 * at[2]) > 0 ? 1 : 1e-5; });
      expect_same_on_both_devices(problem);
    }
  }
}

}  // namespace
}  // namespace brink::testing
