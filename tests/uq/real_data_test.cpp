// Fits, coordinates, model checks and awkward data.
#include <numbers>

#include "devices.hpp"
#include "errors.hpp"
#include "experiment.hpp"
#include "uq/covariance/geometry.hpp"
#include "uq/covariance/likelihood.hpp"

namespace brink::testing {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::IsEmpty;

BRINK_TEST_ON_EACH_DEVICE(RealData);

TEST_P(RealData, AFitOfManyObservationsRecoversTheModel) {
  RegionsProblem problem = Experiment(2600, 4, 1).problem;
  problem.covariance = {.model = CovarianceModel::exponential, .range_per_axis = true};
  for (Table* points : {&problem.locations, &problem.sites}) {
    for (Index i = 0; i < points->rows(); ++i) points->at(i, 1) *= 3;
  }
  const KrigedRegions found = find_regions(problem, execution());
  // Of the variance and the range, data in a fixed box fix only the ratio.
  EXPECT_NEAR(found.covariance.variance / found.covariance.range[0], 5, 1);
  EXPECT_NEAR(found.covariance.range[1] / found.covariance.range[0], 3, 0.6);
  EXPECT_NEAR(found.covariance.noise_variance, 0.1, 0.02);
  EXPECT_NEAR(found.checks.rms, 1, 0.05);
  EXPECT_NEAR(found.checks.variogram[0].empirical / found.checks.variogram[0].fitted, 1, 0.15);
  EXPECT_THAT(found.warnings, IsEmpty());
}

TEST(Vecchia, IsExactWhenEveryEarlierObservationIsANeighbour) {
  const Table points = random_points(31, 2, 1);
  const Table data = random_points(31, 2, 2);
  const Covariance covariance{.range = {0.2}, .smoothness = 1.2, .noise_variance = 0.01};
  const auto queue = make_queue(Device::cpu);
  const auto blas = make_blas(*queue);
  const auto exact =
      uq::exact_likelihood(points, data, *blas)->whiten(covariance).value_or(uq::WhitenedData{});
  const auto vecchia = uq::vecchia_likelihood(points, data)->whiten(covariance).value_or(uq::WhitenedData{});
  EXPECT_NEAR(vecchia.log_determinant, exact.log_determinant, 1e-10);
  EXPECT_LT(largest_difference(vecchia.gram, exact.gram), 1e-9);
}

TEST_P(RealData, GivenNumbersStayAndTheOthersReachTheSameOptimum) {
  RegionsProblem problem = Experiment(200, 3, 2).problem;
  problem.covariance = {.model = CovarianceModel::power_exponential, .fit = FitCriterion::ml};
  const Covariance all = find_regions(problem, execution()).covariance;
  problem.covariance.noise_variance = all.noise_variance;
  const Covariance rest = find_regions(problem, execution()).covariance;
  EXPECT_EQ(rest.noise_variance, all.noise_variance);
  EXPECT_NEAR(rest.variance / all.variance, 1, 0.01);
  EXPECT_NEAR(rest.smoothness / all.smoothness, 1, 0.01);
}

TEST_P(RealData, AFitDoesNotDependOnUnitsOrOffsets) {
  RegionsProblem original = Experiment(80, 8, 3).problem;
  original.covariance = {.model = CovarianceModel::exponential};
  const Regions expected = find_regions(original, execution()).regions;
  for (const double unit : {1e-8, 1e8}) {
    RegionsProblem problem = original;
    for (double& coordinate : problem.locations.values) coordinate = 5e6 + 10 * coordinate;
    for (double& coordinate : problem.sites.values) coordinate = 5e6 + 10 * coordinate;
    for (double& value : problem.observations) value *= unit;
    problem.regions.threshold *= unit;
    EXPECT_LT(largest_difference(find_regions(problem, execution()).regions.score, expected.score), 0.02);
  }
}

TEST_P(RealData, ALeftOutResidualIsThatOfKrigingWithoutTheObservation) {
  const RegionsProblem problem = Experiment(30, 2, 4).problem;
  RegionsProblem others = problem;
  others.sites = problem.locations.select_rows(std::array<Index, 1>{29});
  others.locations.values.resize(58);
  others.observations.pop_back();
  const Regions predicted = find_regions(others, execution()).regions;
  EXPECT_NEAR(find_regions(problem, execution()).checks.residuals[29],
              (problem.observations[29] - predicted.mean[0]) / std::sqrt(square(predicted.sd[0]) + 0.1),
              1e-10);
}

TEST_P(RealData, AShockAndAWrongVarianceAreBadFits) {
  RegionsProblem problem = Experiment(400, 5, 5).problem;
  problem.covariance.variance = 0.01;
  EXPECT_THAT(find_regions(problem, execution()).warnings, Contains(HasSubstr("too bold")));
  problem.covariance = {};
  for (Index i = 0; i < 400; ++i) problem.observations[i] = problem.locations.at(i, 0) > 0.5 ? 8 : 1;
  EXPECT_THAT(find_regions(problem, execution()).warnings, Contains(HasSubstr("as at a shock")));
}

TEST_P(RealData, AConstantFieldIsThresholded) {
  RegionsProblem problem = Experiment(30, 4, 6).problem;
  problem.covariance = {};
  problem.observations.assign(30, 5);
  const KrigedRegions found = find_regions(problem, execution());
  EXPECT_THAT(found.regions.inner, Each(true));  // equality counts
  EXPECT_THAT(found.warnings, Contains(HasSubstr("constant")));
}

TEST_P(RealData, ALimitBeyondAllTheDataGivesNothingOrEverything) {
  RegionsProblem problem = Experiment(30, 6, 7).problem;
  for (const double limit : {-1000, 1000}) {
    problem.regions.threshold = limit;
    const Regions regions = find_regions(problem, execution()).regions;
    EXPECT_THAT(regions.inner, Each(limit < 0));
    EXPECT_THAT(regions.outer, Each(limit < 0));
    EXPECT_THAT(regions.confidence, Each(1));
  }
}

TEST_P(RealData, TheLogTransformKeepsTheLimitInTheDataUnits) {
  RegionsProblem problem = Experiment(40, 6, 8).problem;
  const Regions expected = find_regions(problem, execution()).regions;
  problem.transform = Transform::log;
  problem.regions.threshold = std::exp(5);
  for (double& value : problem.observations) value = std::exp(value);
  EXPECT_LT(largest_difference(find_regions(problem, execution()).regions.score, expected.score), 1e-12);
  problem.observations[3] = 0;
  EXPECT_THAT(error_of([&] { return find_regions(problem, execution()); }),
              HasSubstr("positive observations"));
}

TEST_P(RealData, TheDateLineIsNoDifferentFromAnyMeridian) {
  const auto regions_around = [&](double meridian) {
    RegionsProblem problem = Experiment(60, 6, 9).problem;
    problem.coordinates = Coordinates::lonlat;
    problem.covariance.range = {200, 300};
    for (Table* points : {&problem.locations, &problem.sites}) {
      for (Index i = 0; i < points->rows(); ++i) {
        points->at(i, 0) = std::remainder(meridian - 10 + 20 * points->at(i, 0), 360);
        points->at(i, 1) = 40 + 10 * points->at(i, 1);
      }
    }
    return find_regions(problem, execution()).regions;
  };
  EXPECT_LT(largest_difference(regions_around(180).score, regions_around(30).score), 1e-10);
}

TEST(Geometry, DistancesOnTheGlobeAreChords) {
  const Table places{.names = {"lon", "lat"}, .values = {170, 0, -100, 0, 33, 90}};
  const Table points = uq::Geometry(places, Coordinates::lonlat, Trend::constant).embed(places);
  for (Index i = 0; i < 3; ++i) {
    const auto a = points.row(i);
    const auto b = points.row((i + 1) % 3);
    EXPECT_NEAR(std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]), 6371 * std::numbers::sqrt2, 1e-9);
  }
}

}  // namespace
}  // namespace brink::testing
