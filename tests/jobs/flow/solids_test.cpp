// Flows among solids, against theory.
#include <fmt/format.h>

#include <numbers>

#include "brink/job.hpp"
#include "devices.hpp"
#include "errors.hpp"
#include "numbers.hpp"

namespace brink::testing {
namespace {

class SiteSolids : public OnEachDevice {
 protected:
  static JobResult run(Job job, const std::vector<std::string>& assignments = {}) {
    for (const std::string& assignment : assignments) job.set(assignment);
    return job.run({.device = device()});
  }
};
BRINK_INSTANTIATE_ON_EACH_DEVICE(SiteSolids);

double last_of(const JobResult& result, const char* table, const char* column) {
  return result.tables.at(table).at(column).numbers.back();
}

double drift_of(const JobResult& result, const char* total) {
  const Tree& totals = result.summary["totals"];
  return std::abs(totals["final"][total].number() / totals["initial"][total].number() - 1);
}

/// Where a row of cells first rises through a level.
double shock_in_row(const Field& field, Index row, double level) {
  for (Index n = row * field.grid.cells[0];; ++n) {
    const double here = field.values.at(n) - level;
    const double next = field.values.at(n + 1) - level;
    if (next >= 0) return field.centre(n)[0] + field.grid.spacing(0) * here / (here - next);
  }
}

Job closed_room() {
  return Job::from_file("cases/validation/closed_room.yaml");
}

// The exact figures are from the oblique-shock relations, and from Taylor and Maccoll's equation.
TEST_P(SiteSolids, AWedgeAndAConeHaveTheirShockAnglesAndPressures) {
  for (const auto& [file, angle, p] : {std::tuple("cases/validation/wedge.yaml", 45.34362, 2.194653),
                                       std::tuple("cases/cone.yaml", 37.79594, 1.911527)}) {
    const JobResult result = run(Job::from_file(file), {"grid.cells=[72, 72]"});
    const Field& field = result.fields.at("p");
    const double run_along = shock_in_row(field, 48, 1.25) - shock_in_row(field, 16, 1.25);
    EXPECT_NEAR(std::atan2(32 * field.grid.spacing(1), run_along) * 180 / std::numbers::pi, angle, 0.5)
        << file;
    EXPECT_NEAR(last_of(result, "probes", "surface_p") / p, 1, 0.015) << file;
  }
}

// The stand-off is that of a shock-fitted solution, and the pressure is Rayleigh's pitot formula's.
TEST_P(SiteSolids, ASphereHasItsStandOffAndNosePressure) {
  const JobResult result = run(Job::from_file("cases/validation/sphere.yaml"));
  EXPECT_NEAR((-1 - shock_in_row(result.fields.at("p"), 0, (1 + 4.5) / 2)) / 0.34931, 1, 0.05);
  EXPECT_NEAR(last_of(result, "probes", "nose_p") / 5.640441, 1, 0.02);
}

TEST_P(SiteSolids, CurvedWallsAreOfMoreThanFirstOrder) {
  const JobResult result = Job::from_file("cases/validation/supersonic_vortex.yaml")
                               .set("time.end=1.5")
                               .converge({.device = device()}, {.cells = {32, 48, 96}});
  EXPECT_GT(result.summary["series"][0]["fitted_order_l1"].number(), 1.5);
}

// A Mach 2 shock reflects with 15 times the pressure ahead of it.
TEST_P(SiteSolids, AShockReflectsHeadOnAndPushesWithItsOverpressure) {
  for (const char* const scheme : {"{preset: shocks}", "{preset: paper, order: 7}", "{precision: df}"}) {
    const JobResult result =
        run(Job::from_file("cases/validation/reflection.yaml"), {fmt::format("scheme={}", scheme)});
    EXPECT_NEAR(last_of(result, "probes", "face_p") / 15, 1, 0.01) << scheme;
    EXPECT_NEAR(last_of(result, "history", "slab_force_x") / (14 * 0.5), 1, 0.01) << scheme;
    EXPECT_NEAR(result.summary["probes"]["face"]["arrival"].number(), 0.3, 0.005) << scheme;
    EXPECT_NEAR(result.summary["probes"]["behind"]["peak_overpressure"].number(), 0, 1e-12) << scheme;
    EXPECT_EQ(result.summary["solids"]["slab"]["cells"], 40);
  }
}

// Scaling all densities and pressures of that flow scales its force.
TEST_P(SiteSolids, AStudysMembersRecordTheirForces) {
  const JobResult result =
      Job::from_file("cases/validation/reflection.yaml")
          .set("parameters={k: 1}")
          .set("ambient={rho: 1.4*k, p: k}")
          .set("initial.riemann.left={rho: k*1.4*8/3, u: 1.25, p: 4.5*k}")
          .set("initial.riemann.right={rho: 1.4*k, p: k}")
          .set(
              "study={uncertain: {k: {uniform: {lower: 1, upper: 2}}}, runs: 10, validation_runs: 0, "
              "quantity: p, regions: {above: 10, draws: 200}, scalars: {force: solids.slab.peak_force}}")
          .study({.device = device()});
  EXPECT_NEAR(result.summary["scalars"]["force"]["mean"].number() / (1.5 * 14 * 0.5), 1, 0.01);
}

TEST_P(SiteSolids, ASolidActsExactlyAsASideOfTheGridWould) {
  for (const char* const scheme : {"scheme={preset: shocks, precision: fp64}",
                                   "scheme={preset: shocks, precision: fp64, order: 9, hybrid: false}"}) {
    const Field small = run(closed_room(), {scheme, "time={end: 0.3, dt: 0.002}"}).fields.at("rho");
    const Field large = run(closed_room(), {scheme, "time={end: 0.3, dt: 0.002}",
                                            "grid={cells: [40, 44], lower: [0, -0.2], upper: [1, 0.9]}",
                                            "solids.floor={where: y < 0}"})
                            .fields.at("rho");
    EXPECT_LT(largest_difference(std::span(large.values).subspan(Index{8} * 40), small.values), 1e-9)
        << scheme;
    EXPECT_TRUE(std::isnan(large.values[0]));
  }
}

TEST_P(SiteSolids, AClosedRoomKeepsItsMassAndEnergy) {
  for (const auto& [state, rounding] : {std::pair("scheme.state=fp64", 1e-13), {"scheme.state=fp32", 1e-6}}) {
    // Its gaps are of one, two and three cells.
    const JobResult aligned =
        run(closed_room(), {state,
                            "solids={a: {box: {lower: [0.5, 0.025], upper: [0.7, 0.6]}},"
                            "b: {box: {lower: [0.75, 0.2], upper: [0.925, 0.6]}}, c: {box: "
                            "{lower: [0.1, 0.7], upper: [0.6, 0.7]}}}"});
    const JobResult curved =
        run(closed_room(), {state, "solids.a={sphere: {centre: [0.6, 0.55], radius: 0.2}}"});
    const JobResult ring =
        run(closed_room(), {state, "solids.a={sphere: {centre: [0.6, 0.55], radius: 0.2}}",
                            "solids.b={where: y < 0.4*(x - 0.7)}", "grid.geometry=axisymmetric"});
    for (const char* const total : {"mass", "energy"}) {
      for (const JobResult* const result : {&aligned, &curved, &ring})
        EXPECT_LT(drift_of(*result, total), rounding);
    }
  }
}

TEST_P(SiteSolids, NothingPassesAThinWallAtAnyAngle) {
  for (int trial = 0; trial < 4; ++trial) {
    const double slope = -1.5 * Random{.seed = 18}.uniform(trial);
    const auto height = [&](const Point& at) { return at[1] - 0.55 - slope * (at[0] - 0.5); };
    const Field peak =
        run(closed_room(),
            {"initial={bursts: [{energy: 1, mass: 0, at: [0.2, 0.2], radius: 0.1}]}", "time.end=0.25",
             fmt::format("solids.sheet={{where: abs(y - 0.55 - ({})*(x - 0.5)) < 0.011}}", slope)})
            .fields.at("peak_overpressure");
    double behind = 0;
    double before = 0;
    for (Index n = 0; n < peak.block.size(); ++n) {
      const double own = height(peak.centre(n));
      if (own > 0) behind = std::fmax(behind, peak.values[n]);
      if (own < 0 && own > -0.06) before = std::fmax(before, peak.values[n]);
    }
    EXPECT_EQ(behind, 0) << slope;
    EXPECT_GT(before, 1) << slope;
  }
}

// A source that acts everywhere keeps every tile awake, even if it is lost to rounding.
TEST_P(SiteSolids, SkippingQuietTilesChangesNoBit) {
  for (const char* const wind : {"ambient.u=0", "ambient.u=0.2"}) {
    const Job job = Job::from_text(R"(
ambient: {rho: 1.4, p: 1}
grid: {cells: [70, 36, 20], lower: [0, 0, 0], upper: [3.5, 1.8, 1]}
boundaries: {x: open, y: periodic, z: wall}
solids: {near: {sphere: {centre: [0.7, 0.1, 0.5], radius: 0.25}}, far: {box: {lower: [3, 1.3, 0], upper: [3.2, 1.5, 0.3]}}}
initial: {deposit: {energy: 0.02, at: [0.25, 0.25, 0.4], radius: 0.15}}
time: {end: 1, max_steps: 6}
)")
                        .set(wind);
    for (const char* const state : {"scheme.state=fp64", "scheme.state=fp32"}) {
      const Field skipping = run(job, {state}).fields.at("energy");
      const Field awake = run(job, {state, "sources.rho=1.0e-300"}).fields.at("energy");
      EXPECT_TRUE(std::ranges::equal(skipping.values, awake.values, {}, bits_as<Index, double>,
                                     bits_as<Index, double>))
          << wind << state;
    }
  }
}

TEST_P(SiteSolids, AnAtmosphereStaysAtRest) {
  const Job job = Job::from_file("cases/validation/atmosphere.yaml");
  for (const char* const change :
       {"scheme.preset=paper", "boundaries={x: open, y_lower: wall, y_upper: open}",
        "solids.hill={sphere: {centre: [3000, 0], radius: 1800}}"}) {
    const JobResult result = run(job, {change});
    double most = 0;
    for (const double mach : result.fields.at("peak_mach").values) most = std::fmax(most, mach);
    EXPECT_LT(most, 1e-4) << change;
  }
  // Without the weight of the gas above it, the same gas must fall.
  EXPECT_GT(std::ranges::max(run(job, {"ambient={rho: 1.225, p: 101325}"}).fields.at("peak_mach").values),
            0.1);
}

TEST(SiteInput, WhatLiesInsideASolidIsNamed) {
  const auto error_with = [](const char* assignment) {
    return error_of([&] { return Job::from_file("cases/site.yaml").set(assignment).check(); });
  };
  EXPECT_THAT(error_with("probes.desk=[18, 12, 1]"),
              AllOf(HasSubstr("probes.desk"), HasSubstr("inside the solid 'offices'")));
  EXPECT_THAT(error_with("initial.bursts=[{energy: 1, mass: 0, at: [6, 5, 1]}]"),
              AllOf(HasSubstr("initial.bursts"), HasSubstr("inside the solid 'tank'")));
  EXPECT_THAT(error_with("initial.bursts=[{energy: 1, mass: 0, at: [6, 5, -1]}]"),
              HasSubstr("z = -1 is outside the grid"));
  EXPECT_THAT(error_with("grid.geometry=axisymmetric"), HasSubstr("this needs a 2D grid"));
  EXPECT_THAT(error_with("ambient.p=1 + t"), HasSubstr("cannot depend on t"));
}

TEST_P(SiteSolids, AStudyLeavesSolidCellsOutOfItsRegions) {
  for (const char* const side : {"above", "below"}) {
    const JobResult result = Job::from_text(R"(
parameters: {rise: 4, length: 0.5}
ambient: {rho: 1.4, p: 1}
grid: {cells: [16, 12], lower: [0, 0], upper: [1, 0.75]}
boundaries: open
solids: {wall: {box: {lower: [0.5, 0], upper: [0.625, length]}}}
initial: {p: 1 + rise*exp(-((x - 0.2)^2 + (y - 0.2)^2)/0.02)}
time: {end: 0.8}
study:
  uncertain: {rise: {uniform: {lower: 3, upper: 5}}, length: {uniform: {lower: 0.4, upper: 0.6}}}
  runs: 20
  validation_runs: 4
  grid_error: false
  quantity: peak_overpressure
)")
                                 .set(fmt::format("study.regions={{{}: 0.3, draws: 200}}", side))
                                 .study({.device = device()});
    const auto at = [&](const char* name, Index x, Index y) {
      return result.fields.at(name).values[x + 16 * y];
    };
    const bool is_above = side == std::string("above");
    EXPECT_EQ(at("inner", 7, 2), is_above ? 1 : 0);
    EXPECT_EQ(at("inner", 11, 1), is_above ? 0 : 1);
    EXPECT_EQ(at("outer", 8, 2), 0);
    EXPECT_TRUE(std::isnan(at("mean", 8, 2)));
    EXPECT_EQ(at("inner", 8, 7), 0);  // which is solid in most members
  }
}

}  // namespace
}  // namespace brink::testing
