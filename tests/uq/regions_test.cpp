#include "brink/regions.hpp"

#include "devices.hpp"
#include "errors.hpp"
#include "experiment.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(KrigedField);

TEST_P(KrigedField, SolvesTheUniversalKrigingSystem) {
  constexpr Index n = 30;
  const RegionsProblem problem = Experiment(n, 4, 1).problem;
  const auto against = [&](std::span<const double> point) {
    std::vector<double> column(n);
    for (Index i = 0; i < n; ++i) column[i] = exponential_covariance(problem.locations.row(i), point);
    column.insert(column.end(), {1, point[0], point[1]});
    return column;
  };
  const DenseSystem system(n + 3, [&](Index i, Index j) {
    return std::min(i, j) >= n
               ? 0
               : against(problem.locations.row(std::min(i, j)))[std::max(i, j)] + (i == j ? 0.1 : 0);
  });
  std::vector<double> data = problem.observations;
  data.resize(n + 3);

  const Regions regions = find_regions(problem, execution()).regions;
  for (Index site = 0; site < problem.sites.rows(); ++site) {
    const std::vector<double> column = against(problem.sites.row(site));
    EXPECT_NEAR(regions.mean[site], system.form(column, data), 1e-11);
    EXPECT_NEAR(square(regions.sd[site]), 1 - system.form(column, column), 1e-12);
  }
}

TEST(KrigedRegions, HoldAtTheStatedConfidence) {
  constexpr int replicates = 600;
  double inner = 0;
  double outer = 0;
  for (int seed = 0; seed < replicates; ++seed) {
    const Experiment experiment(60, 10, seed);
    const RegionCheck check = check_regions(find_regions(experiment.problem, on_cpu).regions,
                                            experiment.truth, experiment.problem.regions);
    inner += check.inner_holds ? 1 : 0;
    outer += check.outer_holds ? 1 : 0;
  }
  // On so few sites, the regions grow in steps of up to 2% of coverage, and always round up.
  const double three_errors = 3 * std::sqrt(0.9 * 0.1 / replicates);
  for (const double held : {inner, outer}) {
    EXPECT_GT(held / replicates, 0.9 - three_errors);
    EXPECT_LT(held / replicates, 0.92 + three_errors);
  }
}

TEST_P(KrigedField, PrecisionAndTileSizeDoNotChangeTheRegions) {
  RegionsProblem problem = Experiment(100, 21, 2).problem;
  problem.simulation = {.method = SimulationMethod::full, .tile_size = 40};
  const KrigedRegions mixed = find_regions(problem, execution());
  problem.simulation = {
      .method = SimulationMethod::full, .precision = SimulationPrecision::fp64, .tile_size = 50};
  const KrigedRegions exact = find_regions(problem, execution());
  EXPECT_EQ(exact.simulated[0].precisions.tiles, std::vector(45, TilePrecision::fp64));
  EXPECT_THAT(mixed.simulated[0].precisions.tiles, ::testing::Contains(TilePrecision::fp16));
  EXPECT_EQ(mixed.regions.inner, exact.regions.inner);
  EXPECT_EQ(mixed.regions.outer, exact.regions.outer);
}

TEST_P(KrigedField, BelowIsAboveOfTheNegatedField) {
  RegionsProblem problem = Experiment(50, 10, 3).problem;
  const Regions above = find_regions(problem, execution()).regions;
  for (double& value : problem.observations) value = -value;
  problem.regions.side = Side::below;
  problem.regions.threshold = -5;
  const Regions below = find_regions(problem, execution()).regions;
  EXPECT_EQ(below.score, above.score);
  EXPECT_EQ(below.inner, above.inner);
}

TEST_P(KrigedField, DoesNotDependOnUnitsOrUtmOffsets) {
  RegionsProblem original = Experiment(50, 10, 4).problem;
  original.simulation = {.method = SimulationMethod::full, .tile_size = 16};
  const Regions expected = find_regions(original, execution()).regions;
  for (const double unit : {1e-8, 1e-4, 1.5, 1e4, 1e8}) {
    RegionsProblem problem = original;
    for (double& coordinate : problem.locations.values) coordinate = 5e6 + 10 * coordinate;
    for (double& coordinate : problem.sites.values) coordinate = 5e6 + 10 * coordinate;
    for (double& value : problem.observations) value *= unit;
    problem.covariance = {.model = CovarianceModel::exponential,
                          .variance = square(unit),
                          .range = {2},
                          .noise_variance = 0.1 * square(unit)};
    problem.regions.threshold *= unit;
    const Regions regions = find_regions(problem, execution()).regions;
    EXPECT_LT(largest_difference(regions.score, expected.score), 1e-7);
    EXPECT_EQ(regions.outer, expected.outer);
  }
}

TEST_P(KrigedField, SitesObservedWithoutNoiseAreCertain) {
  const RegionsProblem problem{
      .locations = {.names = {"x"}, .values = {0, 1, 2}},
      .observations = {4, 5, 6},
      .sites = {.names = {"x"}, .values = {0, 1, 1.01, 2}},
      .covariance = {.variance = 1, .range = {1}, .smoothness = 0.5, .noise_variance = 0},
      .regions = {.threshold = 5},
      .simulation = {.method = SimulationMethod::full}};
  const KrigedRegions found = find_regions(problem, execution());
  EXPECT_EQ(found.simulated[0].sites, 1);
  EXPECT_THAT(found.regions.inner, ::testing::ElementsAre(false, true, false, true));
  EXPECT_THAT(found.regions.outer, ::testing::ElementsAre(false, true, true, true));
}

TEST_P(KrigedField, SingularCovariancesGetAReportedJitter) {
  RegionsProblem problem{
      .locations = {.names = {"x"}, .values = {0, 1, 1, 2}},
      .observations = {4, 4.5, 5.5, 6},
      .sites = Grid{.cells = {200, 1, 1}, .upper = {2, 1, 1}}.centres(),
      .covariance = {.model = CovarianceModel::gaussian, .variance = 1, .range = {1}, .noise_variance = 0},
      .regions = {.threshold = 5, .draws = 1000},
      .simulation = {.method = SimulationMethod::full}};
  const KrigedRegions found = find_regions(problem, execution());
  EXPECT_GT(found.simulated[0].jitter, 0);
  EXPECT_THAT(found.warnings, ::testing::Contains(HasSubstr("repeated locations")));
  EXPECT_NEAR(found.regions.mean[100], 5.005, 0.01);  // the two readings at x = 1 are averaged
}

TEST_P(KrigedField, CollinearObservationsGetATrendAlongTheirLine) {
  RegionsProblem line = Experiment(20, 3, 5).problem;
  line.locations = line.locations.select_columns(std::array<Index, 1>{0});
  line.sites = {.names = {"x"}, .values = {-0.5, 0.4}};
  RegionsProblem plane = line;
  for (Table* points : {&plane.locations, &plane.sites}) {
    Table tilted{.names = {"x", "y"}};
    for (const double along : points->values)
      tilted.values.insert(tilted.values.end(), {0.6 * along, 3 + 0.8 * along});
    *points = tilted;
  }
  const KrigedRegions found = find_regions(plane, execution());
  EXPECT_THAT(found.warnings, ::testing::Contains(HasSubstr("one line")));
  EXPECT_LT(largest_difference(found.regions.score, find_regions(line, execution()).regions.score), 1e-10);
}

TEST_P(KrigedField, ScreeningFindsTheCriticalValuesOfTheFullSimulation) {
  RegionsProblem problem = Experiment(150, 30, 7).problem;
  problem.regions.draws = 40'000;
  const KrigedRegions screened = find_regions(problem, execution());
  problem.simulation.method = SimulationMethod::full;
  const Regions full = find_regions(problem, execution()).regions;
  EXPECT_LT(screened.simulated.back().sites, 300);
  EXPECT_NEAR(screened.regions.q_outer, full.q_outer, 0.04);
  EXPECT_NEAR(screened.regions.q_inner, full.q_inner, 0.04);
}

TEST_P(KrigedField, ASmoothPreciseFieldEscalatesToTheRegionsOfFp64) {
  RegionsProblem problem = Experiment(60, 40, 8).problem;
  problem.covariance = {.variance = 1, .range = {0.5}, .smoothness = 2.5, .noise_variance = 1e-7};
  problem.simulation = {.method = SimulationMethod::full, .tile_size = 128};
  for (Index i = 0; i < 60; ++i)
    problem.observations[i] =
        5 + 0.05 * std::sin(5 * problem.locations.at(i, 0) + problem.locations.at(i, 1));
  const KrigedRegions mixed = find_regions(problem, execution());
  EXPECT_THAT(mixed.warnings, ::testing::Contains(HasSubstr("precision was raised")));
  problem.simulation.precision = SimulationPrecision::fp64;
  const Regions exact = find_regions(problem, execution()).regions;
  EXPECT_NE(exact.inner, exact.outer);
  EXPECT_EQ(mixed.regions.inner, exact.inner);
  EXPECT_EQ(mixed.regions.outer, exact.outer);
}

using RegionsOnGpu = NeedsGpu;

TEST_F(RegionsOnGpu, MatchTheCpuWithTheSameSeed) {
  RegionsProblem problem = Experiment(150, 23, 6).problem;
  problem.covariance = {.model = CovarianceModel::matern,
                        .variance = 1,
                        .range = {0.1},
                        .smoothness = 1.3,
                        .noise_variance = 0.1};
  problem.regions.draws = 9001;  // ragged batches on both devices
  for (const SimulationPrecision precision : {SimulationPrecision::fp64, SimulationPrecision::mixed}) {
    problem.simulation = {.method = SimulationMethod::full, .precision = precision, .tile_size = 120};
    const Regions cpu = find_regions(problem, on_cpu).regions;
    const Regions gpu = find_regions(problem, on_gpu).regions;
    EXPECT_LT(largest_difference(gpu.score, cpu.score), 1e-10);
    EXPECT_EQ(gpu.inner, cpu.inner);
    EXPECT_EQ(gpu.outer, cpu.outer);
    // The confidence counts draws. In FP16, one or two that are within rounding of the limit may flip.
    EXPECT_LT(largest_difference(gpu.confidence, cpu.confidence),
              (precision == SimulationPrecision::fp64 ? 0.5 : 2.5) / 9001);
  }
}

TEST(CheckRegions, RefusesATruthThatDoesNotCoverTheSites) {
  const RegionSettings settings{.threshold = 1};
  const Regions regions = threshold_field(std::vector{0.0, 2.0, 2.0}, settings);
  const auto refusal = [&](const std::vector<double>& truth) {
    return error_of([&] { return check_regions(regions, truth, settings); });
  };
  // The inner region fails at the third site, which a shorter truth would leave unchecked.
  EXPECT_FALSE(check_regions(regions, std::vector{0.0, 2.0, 0.0}, settings).inner_holds);
  EXPECT_THAT(refusal({0, 2}), HasSubstr("has 2 values, but the inner region has 3 sites"));
  EXPECT_THAT(refusal({0, 2, 2, 2}), HasSubstr("has 4 values"));
  EXPECT_THAT(refusal({NAN, 2, 2}), HasSubstr("a value at every site"));
}

}  // namespace
}  // namespace brink::testing
