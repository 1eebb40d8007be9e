#include "study/analyse/analysis.hpp"

#include <algorithm>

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

}  // namespace
}  // namespace brink::testing
