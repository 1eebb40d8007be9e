#include "study/analyse/analysis.hpp"

#include <algorithm>
#include <cmath>

#include "devices.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(StudyAnalysis);

TEST_P(StudyAnalysis, TakesFieldsThatNoSolverMade) {
  // The field a − x passes 0 where x ≤ a, and a's 10% and 90% points are 0.26 and 0.74.
  const StudySettings settings{.uncertain = {{.name = "a", .distribution = {.lower = 0.2, .upper = 0.8}}},
                               .runs = 24,
                               .validation_runs = 20,
                               .regions = {.threshold = 0, .draws = 4000}};
  study::Ensemble ensemble = study::plan_ensemble(settings);
  ensemble.grid.cells[0] = 100;
  for (const Member& member : ensemble.members) {
    for (const double x : ensemble.grid.centres().column(0))
      ensemble.fields[member.number].push_back(member.parameters[0] - x);
  }
  ensemble.members[30].failure = "it was lost";
  ensemble.fields[30].clear();

  const StudyResult result = study::analyse(ensemble, settings, execution());
  EXPECT_NEAR(static_cast<double>(std::ranges::count(result.regions.inner, true)), 26, 1);
  EXPECT_NEAR(static_cast<double>(std::ranges::count(result.regions.outer, true)), 74, 1);
  EXPECT_EQ(result.validation.runs, 19);
  EXPECT_LT(result.validation.rmse, 1e-3);
}

// More cells than either device takes at a time, and more draws too.
TEST_P(StudyAnalysis, JoinsItsBlocksOfCellsAndDraws) {
  // The field a + 2b − x passes 0 where x ≤ a + 2b. That sum's 10% and 90% points are √0.4 and 3 − √0.4, and
  // a and b cause a fifth and four fifths of its variance.
  const Distribution unit{.lower = 0, .upper = 1};
  const StudySettings settings{
      .uncertain = {{.name = "a", .distribution = unit}, {.name = "b", .distribution = unit}},
      .runs = 20,
      .validation_runs = 0,
      .regions = {.threshold = 0, .draws = 3000}};
  study::Ensemble ensemble = study::plan_ensemble(settings);
  ensemble.grid = {.cells = {70'001, 1, 1}, .upper = {3, 1, 1}};
  const std::vector<double> places = ensemble.grid.centres().column(0);
  for (const Member& member : ensemble.members) {
    for (const double x : places)
      ensemble.fields[member.number].push_back(member.parameters[0] + 2 * member.parameters[1] - x);
  }

  const StudyResult result = study::analyse(ensemble, settings, execution());
  const auto length_of = [&](const std::vector<bool>& region) {
    return static_cast<double>(std::ranges::count(region, true)) * ensemble.grid.spacing(0);
  };
  constexpr double sampling_error = 0.05;  // about three standard errors of a quantile, and four of the mean
  EXPECT_NEAR(length_of(result.regions.inner), std::sqrt(0.4), sampling_error);
  EXPECT_NEAR(length_of(result.regions.outer), 3 - std::sqrt(0.4), sampling_error);
  for (std::size_t cell = 0; cell < places.size(); ++cell)
    ASSERT_NEAR(result.regions.mean[cell], 1.5 - places[cell], sampling_error) << cell;
  EXPECT_NEAR(result.sensitivities[0].total, 0.2, 0.02);
  EXPECT_NEAR(result.sensitivities[1].total, 0.8, 0.02);
}

}  // namespace
}  // namespace brink::testing
