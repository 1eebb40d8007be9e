#include "errors.hpp"
#include "jobs.hpp"

namespace brink::testing {
namespace {

/// Sound has speed 1, so a step is 0.5/(2 × 400 + 400) long.
Job drifting_gas() {
  return Job::from_text(R"(parameters: {a: 1}
grid: {cells: [400, 400], lower: [0, 0], upper: [1, 1]}
boundaries: periodic
initial: {rho: gamma*a, u: 1, p: a}
time: {end: 0.01}
)");
}

TEST(TimeEstimate, CountsTheStepsOfTheCasesOwnGrid) {
  const auto steps_of = [](const Job& job) { return job.check().summary["estimate"]["steps"].number(); };
  EXPECT_NEAR(steps_of(drifting_gas()), 24, 2);
  EXPECT_NEAR(steps_of(drifting_gas().set("time.dt=0.00025")), 40, 2);
  EXPECT_EQ(steps_of(drifting_gas().set("time.max_steps=7")), 7);
  EXPECT_NEAR(steps_of(drifting_gas().set("time.end=1e6")), 2.4e9, 1e3);  // the trial is cut short
}

TEST(TimeEstimate, OfAStudyIsOfMoreThanItsFineRuns) {
  const Tree estimate =
      drifting_gas()
          .set(
              "study={uncertain: {a: {uniform: {lower: 1, upper: 2}}}, runs: 16, validation_runs: 5, "
              "quantity: p, regions: {above: 1}}")
          .check()
          .summary["estimate"];
  EXPECT_GT(estimate["study_seconds"].number(), (16 + 5) * estimate["run_seconds"].number());
}

TEST(TimeEstimate, IsLeftOutForASmallCaseOrAFailedTrial) {
  EXPECT_FALSE(drifting_gas().set("grid.cells=[40, 40]").check().summary.contains("estimate"));
  const Job unstable = drifting_gas().set("initial.p=1 + (x < 0.5)").set("time={end: 10, dt: 0.1}");
  EXPECT_FALSE(unstable.check().summary.contains("estimate"));
}

}  // namespace
}  // namespace brink::testing
