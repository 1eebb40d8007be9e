// Riemann problems. The star states are from an independent implementation.
#include <fmt/format.h>

#include "devices.hpp"
#include "errors.hpp"
#include "flows.hpp"
#include "numbers.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(Shocks);

struct Tube {
  const char* name;
  RiemannProblem riemann;
  double end;
  double p;
  double u;
  std::array<double, 2> rho;  ///< left and right of the contact
  double gamma = 1.4;

  [[nodiscard]] StateFunction exact() const { return exact_solution(riemann, {.gamma = gamma}); }

  [[nodiscard]] Problem problem(Index cells, int order, Precision precision) const {
    Problem result{.gas = {.gamma = gamma},
                   .grid = {.cells = {cells, 1, 1}},
                   .initial = exact(),
                   .scheme = for_shocks(order, precision),
                   .time = {.end = end}};
    result.boundaries[0] = sides(BoundaryKind::outflow, BoundaryKind::outflow);
    return result;
  }
};

RiemannProblem meeting(const std::array<double, 3>& left, const std::array<double, 3>& right,
                       double at = 0.5) {
  return {.left = {left[0], {left[1]}, left[2]}, .right = {right[0], {right[1]}, right[2]}, .at = at};
}

const std::array plateau_tubes{
    Tube{"Sod", meeting({1, 0, 1}, {0.125, 0, 0.1}), 0.25, 0.30313018, 0.92745262, {0.42631943, 0.26557371}},
    Tube{"Toro 3", meeting({1, 0, 1000}, {1, 0, 0.01}), 0.012, 460.89379, 19.597451, {0.5750623, 5.9992407}},
    Tube{"Toro 4", meeting({1, 0, 0.01}, {1, 0, 100}), 0.035, 46.095044, -6.1963282, {5.9924169, 0.57511279}},
    Tube{"Toro 5",
         meeting({5.99924, 19.5975, 460.894}, {5.99242, -6.19633, 46.095}),
         0.035,
         1691.647,
         8.6897744,
         {14.28235, 31.042602}}};
const Tube toro_2{"Toro 2", meeting({1, -2, 0.4}, {1, 2, 0.4}), 0.15, 0.0018938734,
                  0,        {0.021852118, 0.021852118}};
const Tube le_blanc{"Le Blanc", meeting({1, 0, 1.0 / 15}, {1e-3, 0, 2e-10 / 3}, 0.33),
                    2.0 / 3,    5.1557793e-4,
                    0.62183867, {0.054079335, 0.0039999981},
                    5.0 / 3};
const Tube vacuum{"vacuum", meeting({1, -10, 0.4}, {1, 10, 0.4}), 0.03};

double value_at(const FieldFunction& function, double x, double time) {
  const Grid around{.lower = {x - 1e-9}, .upper = {x + 1e-9}};
  return sampled(function, around, time).values[0];
}

TEST(ExactRiemann, HasTheKnownStarStates) {
  std::vector tubes{toro_2, le_blanc};
  tubes.insert(tubes.end(), plateau_tubes.begin(), plateau_tubes.end());
  for (const Tube& tube : tubes) {
    SCOPED_TRACE(tube.name);
    for (const int side : {0, 1}) {
      const double x = tube.riemann.at + tube.u * tube.end + (side == 0 ? -1e-4 : 1e-4);
      EXPECT_NEAR(value_at(tube.exact().p, x, tube.end), tube.p, 1e-7 * tube.p);
      EXPECT_NEAR(value_at(tube.exact().velocity[0], x, tube.end), tube.u, 1e-6);
      EXPECT_NEAR(value_at(tube.exact().rho, x, tube.end), tube.rho[side], 1e-7 * tube.rho[side]);
    }
  }
}

TEST(ExactRiemann, BalancesMassAcrossItsFansShocksAndVacuum) {
  for (const Tube& tube : {plateau_tubes[0], plateau_tubes[3], toro_2, le_blanc, vacuum}) {
    const auto& [left, right, at, axis] = tube.riemann;
    const double expected =
        left.rho * (at + left.velocity[0] * tube.end) + right.rho * (1 - at - right.velocity[0] * tube.end);
    EXPECT_NEAR(mean_of(sampled(tube.exact().rho, {.cells = {200000, 1, 1}}, tube.end).values), expected,
                1e-5 * expected)
        << tube.name;
  }
  EXPECT_EQ(value_at(vacuum.exact().rho, 0.55, vacuum.end), 0);
}

TEST(ExactRiemann, CarriesShearWithTheContact) {
  const StateFunction exact =
      exact_solution({.left = {1, {3, 1}, 1}, .right = {2, {-4, 1}, 1}, .at = 0.25, .axis = 1}, {});
  EXPECT_EQ(sampled(exact.velocity[0], {.dimensions = 2, .cells = {1, 4, 1}}, 0.25).values,
            (std::vector{3.0, 3.0, -4.0, -4.0}));
}

/// The median over the middle third of the cells where the exact density is the plateau's.
double on_plateau(const Field& field, const Field& exact_rho, double plateau_rho) {
  std::vector<double> values;
  for (std::size_t n = 0; n < field.values.size(); ++n) {
    if (std::abs(exact_rho.values[n] / plateau_rho - 1) < 1e-6) values.push_back(field.values[n]);
  }
  const Index third = std::ssize(values) / 3;
  return median_of({values.begin() + third, values.end() - third});
}

TEST_P(Shocks, StarPlateausAreWithinTwoPercent) {
  for (const Tube& tube : plateau_tubes) {
    double worst = 0;
    for (const auto& [order, precision] : orders_and_placements()) {
      const Problem problem = tube.problem(800, order, precision);
      const Simulation simulation = solved(problem, execution());
      const Field exact_rho = sampled(tube.exact().rho, problem.grid, tube.end);
      for (const double rho : tube.rho) {
        for (const auto& [quantity, exact] : {std::pair(Quantity::rho, rho), std::pair(Quantity::u, tube.u),
                                              std::pair(Quantity::p, tube.p)}) {
          const double deviation =
              std::abs(on_plateau(simulation.field(quantity), exact_rho, rho) / exact - 1);
          EXPECT_LT(deviation, 0.02) << tube.name << ", order " << order << ", placement "
                                     << static_cast<int>(precision);
          worst = std::max(worst, deviation);
        }
      }
    }
    fmt::print("{}: at most {:.3f}% off\n", tube.name, 100 * worst);
  }
}

// A step that leaves any density or pressure not positive throws, so finishing shows positivity throughout.
TEST_P(Shocks, NearVacuumStaysPositiveAndConverges) {
  for (const Tube& tube : {toro_2, le_blanc, vacuum}) {
    for (const auto& [order, precision] : orders_and_placements()) {
      SCOPED_TRACE(fmt::format("{}, order {}, placement {}", tube.name, order, static_cast<int>(precision)));
      const std::vector<Index> cells{200, 400, 800};
      std::vector<double> errors;
      for (const Index n : cells) {
        const Field rho = solved(tube.problem(n, order, precision), execution()).field(Quantity::rho);
        errors.push_back(error_norms(rho, tube.exact().rho, tube.end).l1);
      }
      EXPECT_TRUE(std::ranges::is_sorted(errors, std::greater()));
      EXPECT_GT(fitted_order(cells, errors), 0.5);  // what a first-order scheme reaches at a contact
    }
  }
}

TEST_P(Shocks, TheLimiterAloneSavesAVacuumThatOtherwiseBlowsUp) {
  for (const Variables variables : all_variables) {
    Problem problem = vacuum.problem(400, 9, Precision::fp64);
    problem.scheme.variables = variables;
    EXPECT_TRUE(solved(problem, execution()).finished());
    problem.scheme.positivity = false;
    EXPECT_THAT(error_of<NumericalError>([&] { return solved(problem, execution()); }),
                HasSubstr("try positivity: true"));
  }
}

TEST_P(Shocks, TheLimiterLeavesASmoothHypersonicFlowAlone) {
  Problem problem = entropy_wave(32, {.order = 7});
  problem.initial.velocity[0] = constant(100);
  problem.time = {.end = 0.01};
  const Field unlimited = solved(problem, execution()).field(Quantity::rho);
  problem.scheme.positivity = true;
  EXPECT_EQ(solved(problem, execution()).field(Quantity::rho).values, unlimited.values);
}

TEST_P(Shocks, CharacteristicVariablesRingLess) {
  const auto excess_variation = [&](Variables variables) {
    Problem problem = plateau_tubes[0].problem(200, 9, Precision::fp64);
    problem.scheme.variables = variables;
    const std::vector<double> rho = solved(problem, execution()).field(Quantity::rho).values;
    double variation = 0;
    for (std::size_t n = 1; n < rho.size(); ++n) variation += std::abs(rho[n] - rho[n - 1]);
    return variation - (1 - 0.125);  // the exact density only falls
  };
  EXPECT_LT(excess_variation(Variables::characteristic), 0.5 * excess_variation(Variables::component));
}

// A linear scheme overshoots a jump by about 7% of it, as WENO would if ε hid the jump.
TEST_P(Shocks, AJumpOfATenThousandthDoesNotRing) {
  constexpr double ambient = 101325;
  constexpr double jump = 1e-4 * ambient;
  for (const auto& [order, precision] : orders_and_placements()) {
    Problem problem{.grid = {.cells = {200, 1, 1}},
                    .initial = {.rho = constant(1.225), .p = pointwise([](const Point& at) {
                                                          return ambient + (at[0] < 0.5 ? jump : 0);
                                                        })},
                    .scheme = for_shocks(order, precision),
                    .time = {.end = 0.3 / 340}};
    problem.boundaries[0] = sides(BoundaryKind::outflow, BoundaryKind::outflow);
    const std::vector<double> p = solved(problem, execution()).field(Quantity::p).values;
    // Two acoustic fronts each take half the jump, so the exact pressure only falls along x.
    double rises = 0;
    for (std::size_t n = 1; n < p.size(); ++n) rises += std::max(0.0, p[n] - p[n - 1]);
    EXPECT_LT(rises, 0.02 * jump) << "order " << order << ", placement " << static_cast<int>(precision);
    EXPECT_NEAR(p[100], ambient + jump / 2, 1e-3 * jump);
  }
}

}  // namespace
}  // namespace brink::testing
