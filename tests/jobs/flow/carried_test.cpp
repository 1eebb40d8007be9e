// Tracers, a second gas and the user's own integrals, against exact solutions.
#include <fmt/format.h>

#include <numbers>
#include <numeric>

#include "brink/job.hpp"
#include "devices.hpp"
#include "errors.hpp"
#include "numbers.hpp"

namespace brink::testing {
namespace {

class Carried : public OnEachDevice {
 protected:
  static JobResult run(const std::string& yaml) { return Job::from_text(yaml).run({.device = device()}); }
};
BRINK_INSTANTIATE_ON_EACH_DEVICE(Carried);

double farthest_from(double value, const std::vector<double>& all) {
  const auto [least, most] = std::ranges::minmax(all);
  return std::max(most - value, value - least);
}

const std::vector<double>& history_of(const JobResult& result, const char* column) {
  return result.tables.at("history").at(column).numbers;
}

TEST_P(Carried, PressureStaysUniformAcrossAMovingContactBetweenGases) {
  const std::array grids{"cells: [100], lower: [0], upper: [1]",
                         "cells: [37, 35], lower: [0, 0], upper: [1, 1]",
                         "cells: [21, 19, 17], lower: [0, 0, 0], upper: [1, 1, 1]"};
  for (int dimensions = 1; dimensions <= 3; ++dimensions) {
    for (const bool is_single : {false, true}) {
      if (is_single && dimensions == 1) continue;
      SCOPED_TRACE(fmt::format("{}D, {}", dimensions, is_single ? "fp32" : "fp64"));
      // Their temperatures differ too, which a mixture by mass alone would not bear.
      const JobResult result = run(fmt::format(R"(
gases: {{helium: {{gamma: 1.667, gas_constant: 7.2}}, freon: {{gamma: 1.1, gas_constant: 0.3}}}}
grid: {{{}}}
boundaries: periodic
define: {{light: (x - 0.3)^2 + (y - 0.5)^2*{} < 0.04, heavy: abs(x - 0.75) < 0.12}}
initial: {{rho: 1 - 0.7*light + heavy, u: 1, v: {}, p: 1, helium: light, freon: heavy}}
scheme: {{state: {}}}
time: {{end: 0.5}}
output: {{integrals: {{helium: rho*helium}}}}
)",
                                               grids.at(dimensions - 1), dimensions > 1 ? 1 : 0,
                                               dimensions > 1 ? 0.5 : 0, is_single ? "fp32" : "fp64"));
      const double rounding = is_single ? 2e-5 : 1e-12;
      EXPECT_LT(farthest_from(1, result.fields.at("p").values), rounding);
      EXPECT_LT(farthest_from(1, result.fields.at("u").values), rounding);
      // In 3D the bubble's radius is under four cells, too few for WENO to keep its bounds.
      if (dimensions < 3) {
        EXPECT_LT(farthest_from(0.5, result.fields.at("helium").values), 0.51);
      }
      EXPECT_GT(std::ranges::max(result.fields.at("helium").values), 0.8);
      const std::vector<double>& mass = history_of(result, "helium");
      EXPECT_LT(farthest_from(mass.front(), mass), rounding * mass.front());
    }
  }
}

struct TubeSide {
  double rho;
  double p;
  double gamma;

  [[nodiscard]] double sound() const { return std::sqrt(gamma * p / rho); }
  /// The speed that the wave gives this gas, in the direction in which it runs.
  [[nodiscard]] double push(double star) const {
    if (star > p) return (star - p) / std::sqrt(rho * ((gamma + 1) * star + (gamma - 1) * p) / 2);
    return 2 * sound() / (gamma - 1) * (std::pow(star / p, (gamma - 1) / (2 * gamma)) - 1);
  }
};

/// The last place at which a field is above a level.
double last_above(const Field& field, double level) {
  Index n = field.block.size() - 2;
  while (field.values[n] <= level) --n;
  return field.centre(n)[0] +
         field.grid.spacing(0) * (field.values[n] - level) / (field.values[n] - field.values[n + 1]);
}

TEST_P(Carried, AShockTubeOfTwoGasesHasTheExactWaves) {
  const TubeSide air{1, 1, 1.4};
  for (const TubeSide& driver :
       {TubeSide{1, 10, 5.0 / 3}, TubeSide{0.14, 1000, 5.0 / 3}, TubeSide{5, 20, 1.09}}) {
    double star = air.p;
    for (int halving = 0; halving < 50; ++halving) {
      const double next = star + std::ldexp(driver.p, -halving);
      if (air.push(next) + driver.push(next) < 0) star = next;
    }
    const double contact = air.push(star);
    const double shock = (star - air.p) / (air.rho * contact);
    const double end = 1 / shock;
    const JobResult result = run(fmt::format(R"(
gases: {{driver: {{gamma: {}, gas_constant: 1}}}}
grid: {{cells: [1200], lower: [-4.5], upper: [1.5]}}
boundaries: outflow
initial: {{riemann: {{at: 0, left: {{rho: {}, p: {}, driver: 1}}, right: {{rho: 1, p: 1}}}}}}
time: {{end: {}}}
)",
                                             driver.gamma, driver.rho, driver.p, end));
    const Field& p = result.fields.at("p");
    // Where half of the volume is of each gas.
    const double driver_rho = driver.rho * std::pow(star / driver.p, 1 / driver.gamma);
    const double half = driver_rho / (driver_rho + air.rho * shock / (shock - contact));
    const std::array ratios{
        last_above(p, (star + air.p) / 2) / (shock * end),
        last_above(result.fields.at("driver"), half) / (contact * end),
        last_above(p, 0.9 * driver.p) /
            (end * (-driver.push(0.9 * driver.p) * (driver.gamma + 1) / 2 - driver.sound()))};
    fmt::print("gamma {:.3g}: the shock, the contact and the fan run at {:.3f} of their speeds\n",
               driver.gamma, fmt::join(ratios, ", "));
    for (const double ratio : ratios) EXPECT_NEAR(ratio, 1, 0.02);
    EXPECT_NEAR(p.values[900 + static_cast<Index>(200 * contact * end)] / star, 1, 0.002);
  }
}

TEST_P(Carried, ATracerIsCarriedAtTheSchemesOrder) {
  for (const char* const preset : {"paper", "shocks"}) {
    const auto error_on = [&](int cells) {
      return run(fmt::format(R"(
tracers: [smoke]
grid: {{cells: [{}], lower: [0], upper: [1]}}
boundaries: periodic
initial: {{rho: 1 + 0.2*cos(2*pi*(x - t)), u: 1, p: 1, smoke: sin(2*pi*(x - t))}}
exact: initial
scheme: {{preset: {}}}
time: {{end: 0.3, cfl: 0.2}}
)",
                             cells, preset))
          .summary["errors"]["smoke"]["l1"]
          .number();
    };
    EXPECT_NEAR(std::log2(error_on(80) / error_on(160)), 5, 0.3) << preset;
  }
}

TEST_P(Carried, AJumpInATracerAloneStaysSharpAndBounded) {
  const JobResult result = run(R"(
tracers: [smoke, dust]
grid: {cells: [100, 8], lower: [0, 0], upper: [1, 0.08]}
boundaries: {x_lower: {state: {rho: 1, u: 1, p: 1, smoke: t > 0.1}}, x_upper: open, y: wall}
ambient: {rho: 1, u: 1, p: 1}
initial: {dust: x < 0.8}
scheme: {preset: shocks}
time: {end: 0.6}
probes: {early: [0.3, 0.04], late: [0.9, 0.04]}
)");
  EXPECT_LT(farthest_from(0.5, result.fields.at("smoke").values), 0.505);
  EXPECT_NEAR(mean_of(result.fields.at("smoke").values), 0.5, 0.01);
  EXPECT_NEAR(mean_of(result.fields.at("dust").values), 0.4, 0.01);
  EXPECT_LT(farthest_from(1, result.fields.at("p").values), 1e-10);
  EXPECT_NEAR(result.tables.at("probes").at("early_smoke").numbers.back(), 1, 1e-3);
  EXPECT_NEAR(result.tables.at("probes").at("late_smoke").numbers.back(), 0, 1e-3);
}

TEST_P(Carried, AnotherGasLeavesThroughAnOpenSideAtItsOwnTemperature) {
  const auto until = [&](double end) {
    return run(fmt::format(R"(
gases: {{helium: {{gamma: 1.667, gas_constant: 8}}}}
grid: {{cells: [100], lower: [0], upper: [1]}}
boundaries: open
ambient: {{rho: 1, u: 0.5, p: 1}}
initial: {{rho: "abs(x - 0.5) < 0.2 ? 0.25 : 1", helium: abs(x - 0.5) < 0.2}}
time: {{end: {}}}
output: {{fields: [p, helium, temperature, mach]}}
)",
                           end));
  };
  const JobResult leaving = until(1);
  EXPECT_NEAR(leaving.fields.at("temperature").values.back(), 1 / (0.25 * 8), 1e-3);
  EXPECT_NEAR(leaving.fields.at("mach").values.back(), 0.5 / std::sqrt(1.667 / 0.25), 1e-3);
  EXPECT_LT(farthest_from(1, leaving.fields.at("p").values), 1e-6);
  EXPECT_LT(farthest_from(0, until(2).fields.at("helium").values), 1e-4);
}

TEST_P(Carried, TheShippedBubbleKeepsItsHeliumAndIsSweptAlong) {
  const JobResult result =
      Job::from_file("cases/shock_bubble.yaml").set("grid.cells=[240,36]").run({.device = device()});
  const std::vector<double>& mass = history_of(result, "helium");
  EXPECT_NEAR(mass.front() / (1.225 * 287.05 / 2077 * std::numbers::pi * square(0.025) / 2), 1, 0.01);
  EXPECT_LT(farthest_from(mass.front(), mass), 1e-9 * mass.front());
  // Being light, it outruns the air behind the shock, which has 113 m/s for 0.53 ms.
  const Field& helium = result.fields.at("rho_helium");
  double moment = 0;
  for (Index n = 0; n < helium.block.size(); ++n) moment += helium.values[n] * helium.centre(n)[0];
  EXPECT_GT(moment / std::reduce(helium.values.begin(), helium.values.end()), 113 * 5.3e-4);
}

TEST_P(Carried, IntegralsAreThoseOfTheFields) {
  const JobResult result = run(R"(
parameters: {half: 0.5}
grid: {cells: [24, 20], lower: [0, 0], upper: [2, 1], geometry: axisymmetric}
boundaries: wall
solids: {plug: {box: {lower: [1.53, 0], upper: [2, 1]}}}
initial: {rho: 1, p: 1 + (x < 0.5)}
time: {end: 0.4}
output:
  integrals: {volume: 1, moment: y*t, kinetic: half*rho*(u^2 + v^2), heat: p/(gamma - 1), mass again: rho}
)");
  const std::vector<double>& times = history_of(result, "time");
  ASSERT_GT(times.size(), 8);
  for (std::size_t n = 0; n < times.size(); ++n) {
    EXPECT_NEAR(history_of(result, "volume")[n], std::numbers::pi * 1.53, 1e-5);
    EXPECT_NEAR(history_of(result, "moment")[n], 2 * std::numbers::pi / 3 * 1.53 * times[n], 1e-3);
    EXPECT_NEAR(
        (history_of(result, "kinetic")[n] + history_of(result, "heat")[n]) / history_of(result, "energy")[n],
        1, 1e-6);
    EXPECT_EQ(history_of(result, "mass again")[n], history_of(result, "mass")[n]);
  }
  EXPECT_GT(history_of(result, "kinetic").back(), 0.01);
}

TEST(CarriedInput, IsRefusedWithItsCause) {
  const std::vector<std::pair<const char*, const char*>> faults{
      {"initial.helium=1.5", "helium is 1.5"},
      {"gases.argon={gamma: 1.67, gas_constant: 1}", "needs 5"},
      {"tracers=[rho]", "'rho' is taken"},
      {"tracers=[helium]", "'helium' is taken"},
      {"gases.helium={gas_constant: 2}", "gamma"},
      {"scheme.order=7", "order 5"},
      {"scheme.preset=paper", "characteristic"},
      {"scheme.precision=df", "fp64 or auto"},
      {"scheme.state=fp32", "in 1D"},
      {"output.fields=[smok]", "smoke"},
      {"output.integrals={e: vorticity^2}", "'vorticity' cannot be integrated"},
      {"output.integrals={mass: rho}", "already"},
      {"initial.bursts=[{energy: 1, at: [0.1]}]", "lies in the gas 'helium'"}};
  for (const auto& [change, cause] : faults) {
    const Job job = Job::from_text(R"(
gases: {helium: {gamma: 1.667, gas_constant: 7}}
tracers: [smoke]
grid: {cells: [20], lower: [0], upper: [1]}
boundaries: wall
initial: {rho: 1, p: 1, helium: x < 0.5}
time: {end: 0.1}
)")
                        .set(change);
    EXPECT_THAT(error_of([&] { return job.run({.device = Device::cpu}); }), HasSubstr(cause)) << change;
  }
}

}  // namespace
}  // namespace brink::testing
