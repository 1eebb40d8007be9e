#include "devices.hpp"
#include "errors.hpp"
#include "flows.hpp"
#include "numbers.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(Gravity);

/// In a periodic box, nothing holds the gas up. A density wave falls freely, at constant pressure.
struct FreeFall {
  int dimensions;
  Point gravity{0.8, -0.5, 0.3};

  [[nodiscard]] FieldFunction rho() const {
    return evolving([*this](const Point& at, double time) {
      double phase = 0;
      for (int axis = 0; axis < dimensions; ++axis) phase += at[axis] - gravity[axis] * time * time / 2;
      return 1 + 0.2 * std::sin(two_pi * phase);
    });
  }

  [[nodiscard]] Problem on(Index cells, const Scheme& scheme) const {
    Problem problem{.grid = {.dimensions = dimensions},
                    .initial = {.rho = rho(), .p = constant(0.5)},
                    .scheme = scheme,
                    .time = {.end = 0.4}};
    for (int axis = 0; axis < dimensions; ++axis) {
      problem.grid.cells[axis] = cells;
      problem.sources.gravity[axis] = gravity[axis];
    }
    return problem;
  }
};

TEST_P(Gravity, AWaveFallsFreelyAtTheDesignOrder) {
  for (const FreeFall fall : {FreeFall{1}, FreeFall{2}, FreeFall{3}}) {
    for (const Scheme& scheme : {Scheme{}, for_shocks()}) {
      SCOPED_TRACE(fall.dimensions);
      const std::vector<Index> cells{12, 18};
      std::vector<double> errors;
      for (const Index count : cells) {
        const Simulation simulation = solved(fall.on(count, scheme), execution());
        errors.push_back(error_norms(simulation.field(Quantity::rho), fall.rho(), 0.4).l2);
        EXPECT_LT(error_norms(simulation.field(Quantity::u), constant(0.8 * 0.4), 0).linf, 1e-3);
        EXPECT_LT(error_norms(simulation.field(Quantity::p), constant(0.5), 0).linf, 1e-3);
      }
      EXPECT_NEAR(fitted_order(cells, errors), 5, 0.4);
    }
  }
}

TEST(Sources, ThatCannotActAreRefused) {
  Problem problem = entropy_wave(8);
  problem.sources.gravity = {0, -9.81, 0};
  EXPECT_THAT(error_of([&] { validate(problem); }), HasSubstr("a 1D grid has no gravity along y"));
  problem.sources.gravity = {NAN, 0, 0};
  EXPECT_THAT(error_of([&] { validate(problem); }), HasSubstr("gravity must be finite"));
}

}  // namespace
}  // namespace brink::testing
