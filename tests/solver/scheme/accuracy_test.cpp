// The expected errors come from an independent C++ and NumPy implementation, and the orders from Hatayama et
// al. (2026).
#include <fmt/format.h>

#include "devices.hpp"
#include "flows.hpp"
#include "numbers.hpp"
#include "solver/stepping/stage.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(Accuracy);

double density_error(const Problem& problem, const Execution& execution) {
  return error_norms(solved(problem, execution).field(Quantity::rho), problem.initial.rho, 0).l2;
}

Problem vortex(Index cells, int order) {
  static constexpr double gamma = 1.4;
  static constexpr double radius = 0.05;
  const auto swirl = [](const Point& at) {
    return 0.1 * std::exp(-(square(at[0] - 0.5) + square(at[1] - 0.5)) / (2 * square(radius)));
  };
  const auto temperature = [=](const Point& at) { return 1 - (gamma - 1) / 2 * square(swirl(at)); };
  Problem problem = entropy_wave(cells, {.order = order});
  problem.grid = {.dimensions = 2, .cells = {cells, cells, 1}};
  problem.initial = {
      .rho = pointwise([=](const Point& at) { return std::pow(temperature(at), 1 / (gamma - 1)); }),
      .velocity = {pointwise([=](const Point& at) { return 0.05 - swirl(at) * (at[1] - 0.5) / radius; }),
                   pointwise([=](const Point& at) { return swirl(at) * (at[0] - 0.5) / radius; })},
      .p =
          pointwise([=](const Point& at) { return std::pow(temperature(at), gamma / (gamma - 1)) / gamma; })};
  return problem;
}

TEST_P(Accuracy, EntropyWaveErrorsAndOrdersInEveryPlacement) {
  struct Expected {
    int order;
    std::vector<double> errors;
    double fitted_order;
  };
  const std::vector<Index> cells{16, 32, 64, 128};
  for (const Expected& expected : {Expected{5, {3.1355e-3, 1.0006e-4, 3.1475e-6, 9.8540e-8}, 4.98},
                                   Expected{7, {1.0339e-4, 8.2338e-7, 6.4954e-9, 5.0868e-11}, 6.98},
                                   Expected{9, {3.4504e-6, 7.0311e-9, 1.3915e-11}, 8.96}}) {
    for (const Precision precision : all_precisions) {
      SCOPED_TRACE(fmt::format("order {}, placement {}", expected.order, static_cast<int>(precision)));
      std::vector<double> errors;
      for (const double error : expected.errors) {
        errors.push_back(density_error(
            entropy_wave(cells[errors.size()], {.order = expected.order, .precision = precision}),
            execution()));
        EXPECT_NEAR(errors.back(), error, 0.01 * error);
      }
      EXPECT_NEAR(fitted_order(std::span(cells).first(3), errors), expected.fitted_order, 0.01);
    }
  }
}

TEST_P(Accuracy, TheLossyPlacementsLoseTheOrderInAnyUnits) {
  for (const Precision precision : {Precision::fp32, Precision::w32p64_naive}) {
    for (const double unit : {1.0, 1e-12, 1e9}) {
      const auto error = [&](Index cells, int order) {
        Problem problem = entropy_wave(cells, {.order = order, .precision = precision});
        problem.initial.rho =
            pointwise([=](const Point& at) { return unit * (1 + 0.2 * std::sin(two_pi * at[0])); });
        problem.initial.p = constant(unit / 1.4);
        return density_error(problem, execution()) / unit;
      };
      EXPECT_NEAR(error(16, 5), 3.1355e-3, 0.01 * 3.1355e-3);  // where truncation still outweighs rounding
      EXPECT_GT(error(64, 9), 1000 * 1.3915e-11);
    }
  }
}

TEST(AutomaticPrecision, IsDoubleFloatOnlyWhereFp64IsScarce) {
  EXPECT_EQ(solver::fastest_on_gpu(64), Precision::df);
  EXPECT_EQ(solver::fastest_on_gpu(2), Precision::w32p64);
  EXPECT_EQ(chosen_precision({.precision = Precision::automatic}, on_cpu), Precision::fp64);
}

TEST_P(Accuracy, AutomaticPrecisionKeepsTheOrder) {
  EXPECT_NEAR(density_error(entropy_wave(64, {.order = 9, .precision = Precision::automatic}), execution()),
              1.3915e-11, 0.01 * 1.3915e-11);
}

TEST_P(Accuracy, AFasterSplittingSpeedGivesThePapersWeno9Error) {
  EXPECT_NEAR(density_error(entropy_wave(64, {.order = 9, .speed_factor = 1.2}), execution()), 1.669e-11,
              0.01 * 1.669e-11);
}

TEST_P(Accuracy, VortexErrors) {
  const auto expect = [&](Index cells, int order, double error) {
    EXPECT_NEAR(density_error(vortex(cells, order), execution()), error, 0.05 * error)
        << cells << " cells, order " << order;
  };
  expect(64, 5, 1.622e-4);
  expect(64, 7, 4.883e-5);
  // This run amplifies rounding: changing the strength by 1e-13 moves its error between 1.34e-5 and 1.77e-5.
  // The reference value is one such outcome, so it serves as a bound. On 128 cells the error is stable.
  EXPECT_LT(density_error(vortex(64, 9), execution()), 1.05 * 1.838e-5);
  expect(128, 5, 1.008e-5);
  if (device() == Device::cpu) return;  // the rest take minutes there
  expect(128, 9, 2.572e-7);
  // That implementation's ε was too small for finer grids. Another, with ε = 1e-12, gives this.
  expect(512, 5, 2.2e-8);
}

/// A uniform flow with rough wiggles of 1e-10, which are the sum of several random sets, after a few steps.
/// The result has each conserved variable in turn.
std::vector<double> wiggles_after_steps(const std::vector<std::uint64_t>& seeds, const Scheme& scheme,
                                        const Execution& execution) {
  const auto wiggling = [&](double mean, Index variable) -> FieldFunction {
    return [=](Field& field, double) {
      std::ranges::fill(field.values, mean);
      for (const std::uint64_t seed : seeds) {
        const std::vector<double> noise = Random{.seed = seed}.normal_column(field.block.size(), variable);
        for (Index n = 0; n < field.block.size(); ++n) field.values[n] += 1e-10 * noise[n];
      }
    };
  };
  const Problem problem{.grid = {.dimensions = 2, .cells = {12, 12, 1}},
                        .initial = {.rho = wiggling(1, 0),
                                    .velocity = {wiggling(0.3, 1), wiggling(0.2, 2)},
                                    .p = wiggling(1, 3)},
                        .scheme = scheme,
                        .time = {.end = 0.05, .dt = 0.01}};
  const Simulation simulation = solved(problem, execution);
  std::vector<double> state;
  for (int variable = 0; variable < 4; ++variable)
    std::ranges::copy(simulation.conserved(variable).values, std::back_inserter(state));
  return state;
}

// Sound this faint is linear, so two sets of wiggles must not affect each other. Weights that react to them
// break that by the wiggles' own size, and on fine grids they feed the wiggles until the error grows again.
TEST_P(Accuracy, FaintWigglesAddUp) {
  for (const auto& [order, precision] : orders_and_placements()) {
    for (const Variables variables : all_variables) {
      const Scheme scheme{.order = order, .precision = precision, .variables = variables};
      const auto after = [&](const std::vector<std::uint64_t>& seeds) {
        return wiggles_after_steps(seeds, scheme, execution());
      };
      std::vector<double> together = after({1, 2});
      std::vector<double> apart = after({1});
      std::ranges::transform(together, after({}), together.begin(), std::plus());
      std::ranges::transform(apart, after({2}), apart.begin(), std::plus());
      EXPECT_LT(largest_difference(together, apart), 1e-3 * 1e-10)
          << "order " << order << ", placement " << static_cast<int>(precision);
    }
  }
}

TEST_P(Accuracy, CharacteristicVariablesKeepTheOrderOfAnObliqueWave) {
  // Across any direction, density and tangential velocity are carried along unchanged.
  const auto wave = [](double mean, double amplitude) {
    return evolving([=](const Point& at, double t) {
      return mean + amplitude * std::sin(two_pi * (at[0] + at[1] - 0.5 * t));
    });
  };
  const StateFunction exact{
      .rho = wave(1, 0.2), .velocity = {wave(0.3, 1e-3), wave(0.2, -1e-3)}, .p = constant(1)};
  const std::vector<Index> cells{16, 32};
  for (const auto& [order, precision] : orders_and_placements()) {
    std::vector<double> errors;
    for (const Index n : cells) {
      const Problem problem{.grid = {.dimensions = 2, .cells = {n, n, 1}},
                            .initial = exact,
                            .scheme = for_shocks(order, precision),
                            .time = {.end = 0.2}};
      errors.push_back(error_norms(solved(problem, execution()).field(Quantity::rho), exact.rho, 0.2).l2);
    }
    EXPECT_NEAR(fitted_order(cells, errors), order, 0.3) << "placement " << static_cast<int>(precision);
  }
}

TEST_P(Accuracy, ACaseRestatedInOtherUnitsGivesTheSameAnswer) {
  std::vector<Scheme> schemes;
  for (const Precision precision : all_precisions) {
    schemes.insert(schemes.end(), {{.order = 9, .precision = precision}, for_shocks(9, precision)});
  }
  for (const Scheme& scheme : schemes) {
    const double expected = density_error(entropy_wave(16, scheme), execution());
    for (const auto& units : {std::pair(1.2, 340.0), std::pair(1e-12, 1.0)}) {
      const double rho = units.first;
      const double speed = units.second;
      Problem problem = entropy_wave(16, scheme);
      problem.initial = {
          .rho = pointwise([=](const Point& at) { return rho * (1 + 0.2 * std::sin(two_pi * at[0])); }),
          .velocity = {constant(0.05 * speed)},
          .p = constant(rho * square(speed) / 1.4)};
      problem.time = {.end = 20 / speed, .dt = 0.6 / 16 / speed};
      EXPECT_NEAR(density_error(problem, execution()) / rho, expected, 1e-5 * expected);
    }
  }
}

}  // namespace
}  // namespace brink::testing
