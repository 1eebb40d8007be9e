#include "devices.hpp"
#include "errors.hpp"
#include "flows.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(Accumulation);

TEST_P(Accumulation, AFailedStepLeavesNoTraceInThePeaks) {
  // These steps fail at odd and at even counts, which use different copies.
  std::array<bool, 2> has_failed_at{};
  for (const double dt : {0.012, 0.014, 0.016, 0.018, 0.02}) {
    Problem problem = blast(1, {64, 1, 1}, BoundaryKind::periodic);
    problem.wanted = {Quantity::peak_p, Quantity::peak_rho, Quantity::peak_mach};
    problem.time = {.end = 10, .dt = dt};
    Simulation failed(problem, execution());
    ASSERT_THAT(error_of<NumericalError>([&] { failed.advance(); }), HasSubstr("blew up"));
    has_failed_at[failed.steps() % 2] = true;
    problem.time.max_steps = failed.steps();
    const Simulation stopped = solved(problem, execution());
    for (const Quantity peak : problem.wanted)
      EXPECT_EQ(failed.field(peak).values, stopped.field(peak).values) << dt;
  }
  EXPECT_TRUE(has_failed_at[0] && has_failed_at[1]);
}

}  // namespace
}  // namespace brink::testing
