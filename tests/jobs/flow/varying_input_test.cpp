// Expressions that vary in time, evaluated on the device, against the same on the host.
#include <fmt/format.h>

#include "brink/job.hpp"
#include "devices.hpp"
#include "errors.hpp"
#include "numbers.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(VaryingInput);

/// `time` is t, but for the host it is written too deep for a device's stack. The sine is rounded, because a
/// GPU's differs from the host's in its last digits.
Job varying_job(bool is_for_host) {
  std::string time = "t";
  for (int level = 0; is_for_host && level < 40; ++level) time = fmt::format("max(-abs(x), {})", time);
  return Job::from_text(R"(
ambient: {rho: 1.4, p: 1}
grid: {cells: [150, 31], lower: [0, 0], upper: [5, 1]}
solids: {post: {box: {lower: [0, 0.8], upper: [0.2, 1]}}}
initial: {rho: 1.4, p: 1}
boundaries:
  x_lower:
    where: abs(y - 0.4 - time) < 0.2
    then: {state: {rho: 2 + rint(999*sin(9*y + 30*time))/999, u: "time > 0.03 ? 6 : 0", p: 1}}
    else: {where: y < 0.1, then: wall, else: open}
  x_upper: {pressure: 1 + time*(time > 0.1)}
  y: wall
sources: {energy: "abs(x - 2 - 4*time) < 0.1 ? 9/(1 + time) : 0", momentum_y: "abs(x - 2) < 0.1 ? time : 0"}
time: {end: 0.2}
output: {fields: [rho, p]}
)")
      .set(fmt::format("define={{time: '{}'}}", time));
}

TEST_P(VaryingInput, IsTheSameOnTheDeviceAsOnTheHost) {
  for (const char* const scheme : {"scheme.state=fp64", "scheme.state=fp32"}) {
    const JobResult by_device = varying_job(false).set(scheme).run({.device = device()});
    const JobResult by_host = varying_job(true).set(scheme).run({.device = device()});
    EXPECT_EQ(by_device.summary["steps"], by_host.summary["steps"]);
    for (const char* const name : {"rho", "p"}) {
      std::array values{by_device.fields.at(name).values, by_host.fields.at(name).values};
      for (std::vector<double>& own : values)
        std::erase_if(own, [](double value) { return std::isnan(value); });
      EXPECT_EQ(largest_difference(values[0], values[1]), 0) << scheme;
      EXPECT_GT(std::ranges::max(values[0]), 5);
    }
  }
}

TEST_P(VaryingInput, ThatTurnsBadIsRefusedInTheSameWords) {
  for (const auto& [assignment, words] :
       {std::pair("boundaries.x_upper.pressure=1 - 2*(time > 0.02)", "x_upper boundary's p is -1"),
        {"boundaries.x_lower.where=sqrt(0.02 - time)", "condition is not a number"},
        {"sources.energy=1/(time < 0.02)", "the source of energy is inf"}}) {
    const auto refusal = [&](bool is_for_host) {
      return error_of<InputError>(
          [&] { return varying_job(is_for_host).set(assignment).run({.device = device()}); });
    };
    EXPECT_THAT(refusal(false), HasSubstr(words));
    EXPECT_EQ(refusal(false), refusal(true));
  }
}

}  // namespace
}  // namespace brink::testing
