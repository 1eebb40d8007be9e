// Bursts, radial grids, open sides and sources, against theory and tables.
#include <fmt/format.h>

#include <numbers>

#include "brink/job.hpp"
#include "devices.hpp"
#include "errors.hpp"
#include "numbers.hpp"

namespace brink::testing {
namespace {

using std::numbers::pi;

class Blasts : public OnEachDevice {
 protected:
  /// In a gas whose pressure and speed of sound are 1.
  static Job job(const std::string& yaml) { return Job::from_text("ambient: {rho: 1.4, p: 1}\n" + yaml); }
  static JobResult run(const Job& made) { return made.run({.device = device()}); }
  static JobResult run(const std::string& yaml) { return run(job(yaml)); }
};
BRINK_INSTANTIATE_ON_EACH_DEVICE(Blasts);

const std::vector<double>& column(const JobResult& result, const char* name) {
  return result.tables.at("probes").at(name).numbers;
}

double total(const JobResult& result, const char* when, const char* name) {
  return result.summary["totals"][when][name].number();
}

/// Of Hancock's tables of the point explosion (Blast::IPS), for an energy of 1.
struct PointBlast {
  const char* geometry;
  double radius;
  double peak;
  double arrival;
  double impulse;
};

constexpr PointBlast in_a_sphere{"spherical", 0.6849294, 1, 0.277471558, 0.06093};

void expect_loads(const Tree& found, const PointBlast& exact, double peak_tolerance) {
  EXPECT_NEAR(found["peak_overpressure"].number() / exact.peak, 1, peak_tolerance);
  EXPECT_NEAR(found["arrival"].number() / exact.arrival, 1, 0.02);
  EXPECT_NEAR(found["impulse"].number() / exact.impulse, 1, 0.02);
}

TEST_P(Blasts, APointBlastMatchesTheTablesInEachSymmetry) {
  for (const PointBlast& exact : {in_a_sphere, PointBlast{"cylindrical", 0.6752846, 1, 0.331406913, 0.08263},
                                  PointBlast{"cartesian", 1.598637, 1, 0.970866137, 0.3124}}) {
    SCOPED_TRACE(exact.geometry);
    const JobResult result = run(fmt::format(R"(
grid: {{cells: [600], lower: [0], upper: [1.25*{1}], geometry: {0}}}
boundaries: {{x_lower: wall, x_upper: open}}
initial: {{bursts: [{{energy: 1, mass: 0, at: [0]}}]}}
time: {{end: {2} + {1}*1.1}}
output: {{fields: [peak_overpressure, impulse, arrival, duration]}}
probes: {{gauge: [{1}]}}
)",
                                             exact.geometry, exact.radius, exact.arrival));
    const Tree& gauge = result.summary["probes"]["gauge"];
    expect_loads(gauge, exact, 0.01);
    Tree in_cells;
    for (const char* const name : {"peak_overpressure", "impulse", "arrival", "duration"})
      in_cells[name] = mean_of(std::span(result.fields.at(name).values).subspan(479, 2));
    expect_loads(in_cells, exact, 0.01);
    EXPECT_NEAR(in_cells["duration"].number() / gauge["duration"].number(), 1, 0.01);
    EXPECT_GT(gauge["peak_overpressure"].number(), std::ranges::max(column(result, "gauge_p")) - 1);
  }
}

// The front goes onto each grid well before the gauge.
TEST_P(Blasts, WallsThroughABurstAreMirrors) {
  for (const char* const site : {R"(
grid: {cells: [26, 26, 26], lower: [0, 0, 0], upper: [0.9, 0.9, 0.9]}
boundaries: {x_lower: wall, y_lower: wall, z_lower: wall, x: open, y: open, z: open}
solids: {pebble: {box: {lower: [0, 0, 0.45], upper: [0.04, 0.04, 0.49]}}}
initial: {bursts: [{energy: 1/8, mass: 0, at: [0, 0, 0]}]}
probes: {gauge: [0.6849294*0.6, 0.6849294*0.8, 0]}
)",
                                 R"(
grid: {cells: [36, 30], lower: [-0.18, 0], upper: [0.9, 0.9], geometry: axisymmetric}
boundaries: open
solids: {ground: {where: x < 0}, pebble: {box: {lower: [0.45, 0], upper: [0.48, 0.03]}}}
initial: {bursts: [{energy: 1/2, mass: 0, at: [0, 0]}]}
probes: {gauge: [0, 0.6849294]}
)"}) {
    const JobResult result = run(std::string(site) + "time: {end: 0.5}");
    EXPECT_LT(result.summary["start_time"].number(), 0.5 * in_a_sphere.arrival);
    const Tree& gauge = result.summary["probes"]["gauge"];
    EXPECT_NEAR(gauge["peak_overpressure"].number(), in_a_sphere.peak, 0.05);
    EXPECT_NEAR(gauge["impulse"].number() / in_a_sphere.impulse, 1, 0.05);
    EXPECT_NEAR(gauge["arrival"].number() / in_a_sphere.arrival, 1, 0.03);
  }
}

TEST_P(Blasts, TheGridGainsExactlyEachBurstsMassAndEnergy) {
  const Job two = job(R"(
grid: {cells: [40, 30], lower: [0, 0], upper: [2, 1]}
boundaries: wall
initial: {bursts: [{energy: 0.3, mass: 0.02, radius: 0.04, at: [0.43, 0.52]}, {energy: 0.01, mass: 0, at: [1.5, 0]}]}
time: {end: 0.2}
)");
  for (const char* const end : {"time.end=0.2", "time.end=0"}) {
    for (const auto& [state, rounding] :
         {std::pair("scheme.state=fp64", 1e-12), {"scheme.state=fp32", 1e-6}}) {
      const JobResult result = run(Job(two).set(end).set(state));
      EXPECT_NEAR(total(result, "final", "mass"), 1.4 * 2 + 0.02, rounding) << end;
      EXPECT_NEAR(total(result, "final", "energy"), 2 / 0.4 + 0.31, rounding) << end;
    }
  }
}

TEST_P(Blasts, AFrontThatMeetsASolidAtOnceIsReportedAndStaysOnItsSide) {
  const JobResult result = run(R"(
grid: {cells: [20, 20], lower: [0, 0], upper: [1, 1]}
boundaries: wall
solids: {fence: {box: {lower: [0.5, 0], upper: [0.55, 1]}}}
initial: {bursts: [{energy: 1, mass: 0, radius: 0.14, at: [0.43, 0.5]}]}
scheme: {state: fp64}
time: {end: 0.02}
probes: {behind: [0.56, 0.5]}
)");
  EXPECT_THAT(result.warnings,
              ::testing::Contains(AllOf(HasSubstr("too coarse"), HasSubstr("the solid 'fence'"))));
  EXPECT_EQ(result.summary["probes"]["behind"]["peak_overpressure"], 0);
  EXPECT_TRUE(result.summary["probes"]["behind"]["arrival"].is_null());
  EXPECT_NEAR(total(result, "final", "energy"), 0.95 / 0.4 + 1, 1e-12);
}

TEST_P(Blasts, RadialGridsConserveAndKeepAGasAtRest) {
  for (const auto& [grid, at, volume] :
       {std::tuple("{cells: [50], lower: [0], upper: [2], geometry: spherical}", "[0]", 32 * pi / 3),
        std::tuple("{cells: [50], lower: [1], upper: [2], geometry: cylindrical}", "[1.2]", 3 * pi),
        std::tuple("{cells: [20, 24], lower: [0, 0], upper: [1, 2], geometry: axisymmetric}", "[0.4, 0]",
                   4 * pi)}) {
    for (const char* const preset : {"paper", "shocks"}) {
      SCOPED_TRACE(fmt::format("{}, {}", grid, preset));
      Job still = job(
          fmt::format("grid: {}\nboundaries: wall\nscheme: {{preset: {}}}\ntime: {{end: 1}}", grid, preset));
      EXPECT_EQ(std::ranges::max(run(still).fields.at("p").values),
                std::ranges::min(run(still).fields.at("p").values));
      const JobResult result =
          run(still.set(fmt::format("initial.deposit={{energy: 0.5, at: {}, radius: 0.3}}", at)));
      EXPECT_NEAR(total(result, "final", "mass") / (1.4 * volume), 1, 1e-13);
      EXPECT_NEAR(total(result, "final", "energy") / (volume / 0.4 + 0.5), 1, 1e-11);
    }
  }
}

// In a sphere, r p′ obeys the plane wave equation.
TEST_P(Blasts, ASphericalSoundWaveIsOfSecondOrder) {
  const JobResult result = job(R"(
grid: {cells: [50], lower: [0], upper: [2], geometry: spherical}
boundaries: open
define: {wave: 1e-6*((x - t)*exp(-20*(x - t)^2) + (x + t)*exp(-20*(x + t)^2))/x}
initial: {rho: 1.4 + wave, p: 1 + wave}
exact: {p: 1 + wave}
time: {end: 0.8}
)")
                               .converge({.device = device()}, {.cells = {50, 100, 200}, .field = "p"});
  EXPECT_GT(result.summary["series"][0]["fitted_order"].number(), 1.9);
}

TEST_P(Blasts, LeaveThroughOpenSidesWithLittleEcho) {
  for (const char* const geometry : {"cartesian", "axisymmetric"}) {
    const auto on = [&](double size) {
      return run(Job::from_file("cases/validation/open_sides.yaml")
                     .set("parameters.size", size)
                     .set("grid.geometry", geometry));
    };
    const JobResult small = on(1);
    const JobResult large = on(2.5);
    for (const char* const name : {"a_p", "b_p", "c_p"}) {
      EXPECT_LT(largest_difference(column(small, name), column(large, name)),
                0.05 * (std::ranges::max(column(large, name)) - 1))
          << geometry << ", " << name;
    }
  }
}

TEST_P(Blasts, AJetDoesNotDrainAnOpenDomain) {
  const JobResult result = run(R"(
grid: {cells: [32, 16], lower: [0, 0], upper: [6, 3]}
boundaries:
  x_lower: {where: y < 0.5, then: {state: {rho: 2.8, u: 1, p: 2}}, else: wall}
  x_upper: open
  y_lower: wall
  y_upper: open
scheme: {preset: shocks}
time: {end: 60}
probes: {aside: [1, 2.5]}
)");
  EXPECT_NEAR(column(result, "aside_p").back(), 1, 0.05);
}

// A simple rarefaction leads from the duct's state to the given pressure.
TEST_P(Blasts, APressureSideHoldsSubsonicOutflowAndLeavesSupersonicAlone) {
  const auto outlet = [](double speed, const char* name) {
    return column(run(fmt::format(R"(
grid: {{cells: [50], lower: [0], upper: [1]}}
boundaries: {{x_lower: outflow, x_upper: {{pressure: 0.9}}}}
initial: {{u: {}}}
time: {{end: 1}}
probes: {{outlet: [0.9]}}
)",
                                  speed)),
                  name)
        .back();
  };
  EXPECT_NEAR(outlet(0.3, "outlet_p"), 0.9, 1e-3);
  EXPECT_NEAR(outlet(0.3, "outlet_u"), 0.3 + 5 * (1 - std::pow(0.9, 1 / 7.0)), 1e-3);
  EXPECT_NEAR(outlet(1.5, "outlet_p"), 1, 1e-12);
}

// These sources make the stated state an exact solution.
TEST_P(Blasts, SourcesActAtEachStagesTime) {
  const JobResult result = job(R"(
grid: {cells: [16], lower: [0], upper: [1]}
boundaries: periodic
define: {wave: 0.1*sin(2*pi*x), slope: 0.2*pi*cos(2*pi*x)}
initial: {rho: 1 + wave*cos(t), p: 1 + wave*sin(3*t)}
sources: {rho: -wave*sin(t), momentum_x: slope*sin(3*t), energy: 3*wave*cos(3*t)/(gamma - 1)}
exact: initial
time: {end: 1}
)")
                               .converge({.device = device()}, {.cells = {16, 32}, .field = "p"});
  EXPECT_GT(result.summary["series"][0]["fitted_order"].number(), 4.5);

  Job heated = job("grid: {cells: [4, 4], lower: [0, 0], upper: [1, 2]}\nboundaries: wall\ntime: {end: 0.5}");
  EXPECT_NEAR(total(run(heated.set("sources.energy=3")), "final", "energy"), 2 * (2.5 + 1.5), 1e-12);
  EXPECT_THAT(error_of([&] { return run(heated.set("sources.energy=sqrt(0.25 - t)")); }),
              HasSubstr("the source of energy is not a number"));
}

TEST_P(Blasts, ConvergeFindsTheOrderWithoutAnExactSolution) {
  const Job wave = job(R"(
grid: {cells: [16], lower: [0], upper: [1]}
boundaries: periodic
initial: {rho: 1 + 0.2*sin(2*pi*x), u: 1}
time: {end: 0.5, dt: 0.001}
)");
  const Tree series = wave.converge({.device = device()}, {.cells = {20, 25, 50, 70}}).summary["series"][0];
  ASSERT_EQ(series["local_orders"].size(), 2);
  for (const Tree& order : series["local_orders"].items()) EXPECT_NEAR(order.number(), 5, 0.3);
  EXPECT_NEAR(series["fitted_order"].number(), 5, 0.2);
  // The finest grid's error at the probe is that of interpolating, which is of second order.
  const Tree probed =
      Job(wave).set("probes.top=[0.75]").converge({.device = device()}, {.cells = {20, 40, 80}}).summary;
  const Tree& rho = probed["series"][0]["probes"]["top"]["rho"];
  EXPECT_NEAR(rho["order"].number(), 2, 0.1);
  EXPECT_LT(std::abs(rho["extrapolated"].number() - 1.2), 0.1 * std::abs(rho["values"][2].number() - 1.2));
  EXPECT_THAT(error_of([&] { return wave.converge({}, {.cells = {16, 32}}); }),
              HasSubstr("at least three sizes"));
}

}  // namespace
}  // namespace brink::testing
