// Loads on grids that a newcomer would pick, against the same burst on a fine radial grid.
#include <fmt/format.h>

#include <cstdlib>

#include "brink/job.hpp"
#include "devices.hpp"
#include "errors.hpp"
#include "io/table/input_table.hpp"
#include "numbers.hpp"

namespace brink::testing {
namespace {

using ::testing::Ge;
using ::testing::Le;

class Peaks : public OnEachDevice {
 protected:
  static Job in_air(const std::string& yaml) {
    return Job::from_text("ambient: {rho: 1.225, p: 101325}\noutput: {formats: []}\n" + yaml);
  }
  static Job on_ground(const std::string& yaml) {
    return in_air("boundaries: {x: open, y: open, z_lower: wall, z_upper: open}\n" + yaml);
  }
  static Tree summary_of(const Job& job) { return job.run({.device = device()}).summary; }
};
BRINK_INSTANTIATE_ON_EACH_DEVICE(Peaks);

auto is_between(double least, double most) {
  return AllOf(Ge(least), Le(most));
}

void expect_peak(const Tree& probe, double truth, double least, double most) {
  EXPECT_THAT(probe["peak_overpressure"].number() / truth, is_between(least, most));
  EXPECT_THAT(truth, is_between(probe["peak_low"].number(), probe["peak_high"].number()));
}

TEST_P(Peaks, OfAShortPulseSurviveCellsThatAreWiderThanIt) {
  const Tree summary = summary_of(on_ground(R"(
grid: {cells: [48, 24, 12], lower: [-9, -15, 0], upper: [51, 15, 15]}
initial: {bursts: [{energy: 4.5e6, mass: 1, radius: 0.067, at: [0, 0, 0]}]}
time: {end: 0.16}
probes: {r20: [20, 0, 0.6], r40: [40, 0, 0.6]}
)"));
  const Tree& near = summary["probes"]["r20"];
  expect_peak(near, 5689, 0.85, 1.4);
  expect_peak(summary["probes"]["r40"], 2229, 0.85, 1.4);
  EXPECT_THAT(near["impulse"].number() / 13.65, is_between(0.85, 1.4));
  EXPECT_THAT(13.65, is_between(near["impulse_low"].number(), near["impulse_high"].number()));
  EXPECT_NEAR(summary["resolution"].number(), std::cbrt(9e6 / 101325) / 1.25, 1e-9);
  EXPECT_NEAR(summary["spacing_needed"].number(), std::cbrt(9e6 / 101325) / 40, 1e-9);
}

TEST_P(Peaks, HaveNoCliffWhereTheRadialStartEnds) {
  Job site = on_ground(R"(
grid: {cells: [32, 32, 10], lower: [-50, -50, 0], upper: [50, 50, 31.25]}
solids: {house: {box: {lower: [-10, 22, 0], upper: [0, 30, 7]}}}
initial: {bursts: [{energy: 26.25e6, mass: 6.09, radius: 0.415, at: [0, 0, 0]}]}
)");
  Job alone = in_air(R"(
grid: {geometry: spherical, cells: [800], lower: [0], upper: [50]}
boundaries: {x_upper: open}
initial: {bursts: [{energy: 52.5e6, mass: 12.18, radius: 0.415}]}
)");
  for (int radius = 10; radius <= 40; ++radius) {
    site.set(fmt::format("probes.r{0}=[{0}, 0, 1.5]", radius));
    alone.set(fmt::format("probes.r{}=[{}]", radius, std::hypot(radius, 1.5)));
  }
  const Tree found = summary_of(site)["probes"];
  const Tree truth = summary_of(alone)["probes"];
  for (const std::string& name : truth.keys()) {
    SCOPED_TRACE(name);
    expect_peak(found[name], truth[name]["peak_overpressure"].number(), 0.8, 1.5);
  }
  for (const char* const name : {"r18", "r19"})
    expect_peak(found[name], truth[name]["peak_overpressure"].number(), 0.95, 1.25);
}

TEST_P(Peaks, ArriveLateAtAProbeJustBeyondTheRadialStart) {
  const Tree probe = summary_of(on_ground(R"(
grid: {cells: [24, 24, 10], lower: [-37.5, -37.5, 0], upper: [37.5, 37.5, 31.25]}
solids: {canopy: {box: {lower: [-10, -24, 5], upper: [10, -12, 5.5]}}}
initial: {bursts: [{energy: 26.25e6, mass: 6.09, radius: 0.415, at: [0, 0, 0]}]}
probes: {open: [10, 0, 1.5]}
)"))["probes"]["open"];
  EXPECT_NEAR(probe["arrival"].number(), 0.017, 0.001);
}

TEST_P(Peaks, OfADepositAreRecoveredToo) {
  Job job = in_air(R"(
grid: {geometry: spherical, lower: [0], upper: [20]}
boundaries: {x_upper: open}
initial: {deposit: {energy: 2.0e6, at: [0], radius: 0.5}}
probes: {near: [7], far: [15]}
)");
  const Tree truth = summary_of(job.set("grid.cells=[2000]"))["probes"];
  for (const auto& [cells, error] : {std::pair(44, 0.3), std::pair(300, 0.06)}) {
    const Tree found = summary_of(job.set(fmt::format("grid.cells=[{}]", cells)))["probes"];
    for (const std::string& name : truth.keys()) {
      SCOPED_TRACE(fmt::format("{} on {} cells", name, cells));
      expect_peak(found[name], truth[name]["peak_overpressure"].number(), 1 - error, 1 + error);
    }
  }
}

TEST_P(Peaks, OfAForceDoNotDropAsTheBurstNearsTheWall) {
  Job job = on_ground(R"(
grid: {cells: [24, 24, 10], lower: [-6, -6, 0], upper: [6, 6, 5]}
solids: {wall: {box: {lower: [-4, -5, 0], upper: [-2, 5, 4]}}}
parameters: {gap: 1}
initial: {bursts: [{energy: 4.0e6, mass: 1, radius: 0.1, at: [gap - 2, 0, 0]}]}
time: {end: 0.012}
)");
  const auto force_at = [&](double gap) {
    return summary_of(job.set("parameters.gap", gap))["solids"]["wall"]["peak_force"].number();
  };
  for (const double gap : {0.5, 1.0, 2.0, 2.5})
    EXPECT_NEAR(force_at(gap - 0.01) / force_at(gap + 0.01), 1.02, 0.06) << gap;
}

TEST_P(Peaks, OfAForceCountFromTimeZero) {
  Job job = in_air(R"(
grid: {lower: [-2, 0], upper: [6, 8], geometry: axisymmetric}
boundaries: {x: open, y_upper: open}
solids: {slab: {box: {lower: [-1, 0], upper: [0, 4]}}}
initial: {bursts: [{energy: 8.0e6, mass: 2, radius: 0.1, at: [0.24, 0]}]}
time: {end: 0.004}
)");
  const Tree coarse = summary_of(job.set("grid.cells=[32, 32]"))["solids"]["slab"];
  // On these cells the gap is wide enough for the grid alone to give the force.
  const Tree fine = summary_of(job.set("grid={cells: [96, 96], lower: [-0.16, 0], upper: [1.76, 1.92], "
                                       "geometry: axisymmetric}")
                                   .set("time.end=3e-4"))["solids"]["slab"];
  EXPECT_GT(coarse["peak_force"].number(), 7.2e6);
  EXPECT_THAT(fine["peak_force"].number(),
              is_between(coarse["force_low"].number(), coarse["force_high"].number()));
}

TEST_P(Peaks, ComeFromABurstWhoseCentreHasEmptied) {
  const Tree summary = summary_of(on_ground(R"(
grid: {cells: [32, 24, 12], lower: [-4, -3, 0], upper: [4, 3, 3]}
solids: {wall: {box: {lower: [2.63, -2, 0], upper: [3.13, 2, 2]}}}
initial: {bursts: [{energy: 15591435, mass: 3.465, radius: 0.08, at: [0, 0, 0]}]}
time: {end: 0.002}
)"));
  EXPECT_EQ(summary["time"], 0.002);
  EXPECT_GT(summary["minima"]["p"].number(), 0);
}

// UFC 3-340-02 (2008), Figure 2-8, at 1.988 and 3.151 m.
TEST_P(Peaks, OfSuctionAreNearTheDesignCurves) {
  const Tree probes = summary_of(Job::from_file("cases/validation/tnt.yaml")
                                     .set("grid={cells: [500], lower: [0], upper: [7], geometry: spherical}")

                                     .set("probes={a: [1.988], b: [3.151]}"))["probes"];
  EXPECT_NEAR(probes["a"]["peak_suction"].number() / 20.6e3, 1, 0.3);
  EXPECT_NEAR(probes["b"]["peak_suction"].number() / 11.7e3, 1, 0.3);
  EXPECT_NEAR(probes["a"]["negative_impulse"].number() / 107, 1, 0.3);
  EXPECT_NEAR(probes["b"]["negative_impulse"].number() / 66.1, 1, 0.3);
}

TEST_P(Peaks, DoNotPileUpAtTheCentreOfNohsImplosion) {
  const JobResult result = Job::from_text(R"(
grid: {geometry: spherical, cells: [200], lower: [0], upper: [1]}
gas: {gamma: 5/3}
boundaries: {x_upper: {state: {rho: (1 + t/x)^2, u: -1, p: 1.0e-6}}}
initial: {rho: 1, u: -1, p: 1.0e-6}
scheme: {preset: shocks}
time: {end: 0.6}
)")
                               .run({.device = device()});
  const std::vector<double>& rho = result.fields.at("rho").values;
  EXPECT_LT(std::ranges::max(rho), 1.1 * 64);
  EXPECT_GT(rho[0], 0.5 * 64);
  EXPECT_NEAR(rho[25] / 64, 1, 0.1);
}

TEST_P(Peaks, KeepAStudyFromCallingALoadedPlaceSafe) {
  // The median burst gives 2,079 Pa at the probe.
  const JobResult result = on_ground(R"(
grid: {cells: [32, 32, 8], lower: [-12, -12, 0], upper: [12, 12, 6]}
solids: {shed: {box: {lower: [-9, -1.5, 0], upper: [-7.5, 1.5, 2.25]}}}
parameters: {energy: 2.0e4}
initial: {bursts: [{energy: energy, mass: 0.1, radius: 0.07, at: [-3, 0, 0]}]}
time: {end: 0.06}
probes: {r8: [5, 0, 0.3]}
study:
  uncertain: {energy: {lognormal: {median: 2.0e4, log_sd: 0.1}}}
  runs: 10
  validation_runs: 0
  quantity: peak_overpressure
  regions: {above: 1900, draws: 200}
)")
                               .study({.device = device()});
  EXPECT_NE(result.summary["probes"]["r8"], "surely not");
}

// Both grids take this peak from the same radial run, so they agree whatever its error.
TEST_P(Peaks, KeepTheirRangeInAStudysBand) {
  const Tree limits = in_air(R"(
grid: {cells: [96, 96], lower: [-12, -12], upper: [12, 12]}
boundaries: open
parameters: {energy: 1.0e6}
initial: {bursts: [{energy: energy, mass: 1, radius: 0.1, at: [0, 0]}]}
probes: {gauge: [10.1, 0.1]}
study:
  uncertain: {energy: {uniform: {lower: 0.999e6, upper: 1.001e6}}}
  runs: 4
  validation_runs: 0
  regions: {draws: 100}
  limits:
    plain: {quantity: peak_overpressure, above: 27.5e3}
    scaled: {quantity: peak_overpressure/1000, above: 27.5}
    higher: {quantity: peak_overpressure, above: 45e3}
)")
                          .study({.device = device()})
                          .summary["limits"];
  for (const char* const name : {"plain", "scaled"}) {
    EXPECT_LT(limits[name]["probe_chances"]["gauge"]["on_grid"].number(), 0.01);
    EXPECT_EQ(limits[name]["probes"]["gauge"], "possibly") << name;
  }
  EXPECT_EQ(limits["higher"]["probes"]["gauge"], "surely not");
}

TEST_P(Peaks, GiveAScalarItsTrueChance) {
  // The median burst gives 57 kPa on 768² cells, and it takes under half of its energy to give 30.
  const JobResult result = in_air(R"(
grid: {cells: [48, 48], lower: [-12, -12], upper: [12, 12]}
boundaries: open
solids: {block: {box: {lower: [8, -3], upper: [10, 3]}}}
parameters: {energy: 1.0e6}
initial: {bursts: [{energy: energy, mass: 1, radius: 0.1, at: [0, 0]}]}
time: {end: 0.022}
probes: {window: [8, 0]}
study:
  uncertain: {energy: {lognormal: {median: 1.0e6, log_sd: 0.2}}}
  runs: 12
  validation_runs: 0
  grid_error: false
  quantity: peak_overpressure
  regions: {above: 30000, draws: 200}
  scalars: {window: {quantity: probes.window.peak_overpressure, above: 30000}}
)")
                               .study({.device = device()});
  EXPECT_GT(result.summary["scalars"]["window"]["limit"]["chance"].number(), 0.95);
  EXPECT_NEAR(result.summary["scalars"]["window"]["quantiles"]["0.5"].number() / 57e3, 1, 0.05);
}

using PeaksOnGpu = NeedsGpu;

TEST_F(PeaksOnGpu, OfTheYardAreWithinATenthOfAFinerGrids) {
  const char* const data = std::getenv("BRINK_EXTRA_DATA");
  if (data == nullptr) GTEST_SKIP() << "BRINK_EXTRA_DATA is not set";
  const io::Path folder = io::Path(data) / "reference/peaks";
  const Table gauges = io::InputTable(folder / "yard.csv").select({"x", "y", "z", "peak"});
  Job job = Job::from_file(folder / "yard.yaml");
  for (Index n = 0; n < gauges.rows(); ++n)
    job.set(fmt::format("probes.g{}=[{}, {}, {}]", n, gauges.at(n, 0), gauges.at(n, 1), gauges.at(n, 2)));
  for (const Index cells : {16, 32, 64, 128, 256}) {
    const Tree probes =
        job.set(fmt::format("grid.cells=[{0}, {0}, {1}]", cells, std::max<Index>(5, cells / 4)))
            .run({.device = Device::gpu, .keep_arrays = false})
            .summary["probes"];
    std::vector<double> ratios;
    std::vector<double> widths;
    std::vector<double> held;
    for (Index n = 0; n < gauges.rows(); ++n) {
      const auto load = [&](const char* name) { return probes[n][name].number(); };
      const double truth = gauges.at(n, 3);
      ratios.push_back(load("peak_overpressure") / truth);
      widths.push_back((load("peak_high") - load("peak_low")) / load("peak_overpressure"));
      held.push_back(load("peak_low") <= truth && truth <= load("peak_high") ? 1 : 0);
    }
    std::ranges::sort(ratios);
    const auto within = [&](double error) {
      const auto is_near = [&](double ratio) { return std::abs(ratio - 1) <= error; };
      return static_cast<double>(std::ranges::count_if(ratios, is_near)) / static_cast<double>(ratios.size());
    };
    fmt::print("{} cells: {:.2f}, {:.2f}, {:.2f}; within 10% {:.3f}, 5% {:.3f}; held {:.3f}, width {:.2f}\n",
               cells, ratios[ratios.size() / 20], median_of(ratios), ratios[ratios.size() * 19 / 20],
               within(0.1), within(0.05), mean_of(held), median_of(widths));
    EXPECT_GE(mean_of(held), 0.9) << cells;
    EXPECT_THAT(median_of(ratios), is_between(0.9, 1.4)) << cells;
    EXPECT_GE(within(0.1), cells == 256 ? 0.9 : 0);
  }
}

}  // namespace
}  // namespace brink::testing
