#include "uq/simulation/calibration.hpp"

#include <gmock/gmock.h>

#include "devices.hpp"

namespace brink::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;

BRINK_TEST_ON_EACH_DEVICE(Calibrating);

TEST(QuantileRank, IsNotPushedUpByRounding) {
  EXPECT_EQ(uq::quantile_rank(1 - 0.95, 40000), 2000);
  EXPECT_EQ(uq::quantile_rank(0.05, 40001), 2001);
}

TEST_P(Calibrating, FindsTheRegionsOfDrawsWithKnownCounts) {
  // Site s passes in the first passes[s] of 20 draws.
  const std::vector passes{0, 1, 10, 19, 20};
  Regions regions{.score = {-2, -1, 0, 1, 2}};
  std::vector<double> draws;
  for (int draw = 0; draw < 20; ++draw) {
    for (const int count : passes) draws.push_back(draw < count ? 7 : 6);  // equality passes
  }
  const auto queue = make_queue(device());
  const Matrix<double> matrix(*queue, 5, draws);
  uq::Calibration calibration(*queue, regions.score, std::vector(5, 7.0), 20);
  calibration.add(matrix.view().row_range(2, 3), 2, 0);
  calibration.add(matrix.view().row_range(0, 2).column_range(15, 5), 0, 15);
  calibration.add(matrix.view().row_range(0, 2).column_range(0, 15), 0, 0);

  classify(calibration.tails(0.1, {}), {.confidence = 0.9, .draws = 20}, regions);
  EXPECT_THAT(regions.inner, ElementsAre(false, false, false, true, true));
  EXPECT_THAT(regions.outer, ElementsAre(false, false, true, true, true));
  EXPECT_THAT(regions.confidence, Pointwise(DoubleNear(1e-12), {1.0, 0.95, 0.0, 0.95, 1.0}));

  classify(calibration.tails(0.04, {}), {.confidence = 0.92, .guarantee = Guarantee::both, .draws = 20},
           regions);
  EXPECT_THAT(regions.inner, ElementsAre(false, false, false, false, true));
  EXPECT_THAT(regions.outer, ElementsAre(false, true, true, true, true));
}

TEST_P(Calibrating, DrawsInWhichNothingPassesStillCount) {
  Regions regions{.score = {-3}};
  std::vector draws(100, 0.0);
  draws[0] = 1;
  const auto queue = make_queue(device());
  uq::Calibration calibration(*queue, regions.score, std::vector{1.0}, 100);
  calibration.add(Matrix<double>(*queue, 1, draws).view(), 0, 0);
  classify(calibration.tails(0.1, {}), {.draws = 100}, regions);
  EXPECT_EQ(regions.q_outer, HUGE_VAL);
  EXPECT_THAT(regions.outer, ElementsAre(false));
}

}  // namespace
}  // namespace brink::testing
