// Walls that are hard for a grid: thin, turned, narrow or off the cells' faces.
#include <fmt/ranges.h>

#include <numbers>

#include "brink/job.hpp"
#include "devices.hpp"
#include "errors.hpp"
#include "layouts.hpp"
#include "platform/device/portable.hpp"
#include "scratch.hpp"

namespace brink::testing {
namespace {

class HardWalls : public OnEachDevice {
 protected:
  static Job job(const std::string& name) { return Job::from_file("tests/data/walls/" + name + ".yaml"); }
  static JobResult run(Job made, const std::vector<std::string>& assignments = {}) {
    for (const std::string& assignment : assignments) made.set(assignment);
    return made.run({.device = device()});
  }
};
BRINK_INSTANTIATE_ON_EACH_DEVICE(HardWalls);

double peak_at(const JobResult& result, const char* probe) {
  return result.summary["probes"][probe]["peak_overpressure"].number();
}

double impulse_at(const JobResult& result, const char* probe) {
  return result.summary["probes"][probe]["impulse"].number();
}

/// These three are the grid's own, with nothing recovered. A parabola finds a crest between the steps.
double highest_at(const JobResult& result, const std::string& probe) {
  const std::vector<double>& p = result.tables.at("probes").at(probe + "_p").numbers;
  const auto top = std::ranges::max_element(p);
  if (top == p.begin() || top + 1 == p.end()) return *top - 101325;
  return *top + square(top[1] - top[-1]) / (8 * (2 * top[0] - top[1] - top[-1])) - 101325;
}

double integral_at(const JobResult& result, const std::string& probe) {
  const std::vector<double>& times = result.tables.at("probes").at("time").numbers;
  const std::vector<double>& p = result.tables.at("probes").at(probe + "_p").numbers;
  double sum = 0;
  double most = 0;
  for (std::size_t n = 1; n < times.size(); ++n)
    most = std::max(most, sum += (times[n] - times[n - 1]) * ((p[n] + p[n - 1]) / 2 - 101325));
  return most;
}

double highest_force_on_w(const JobResult& result) {
  const Columns& history = result.tables.at("history");
  double most = 0;
  for (std::size_t n = 0; n < history.at("time").numbers.size(); ++n)
    most = std::max(most, std::hypot(history.at("w_force_x").numbers[n], history.at("w_force_y").numbers[n]));
  return most;
}

double energy_kept_by(const JobResult& result) {
  const Tree& totals = result.summary["totals"];
  return totals["final"]["energy"].number() / totals["initial"]["energy"].number();
}

/// Each state, with the share of the energy that it may lose to rounding.
constexpr std::array states_and_rounding{std::pair("scheme.state=fp64", 1e-13),
                                         std::pair("scheme.state=fp32", 1e-6)};

/// A probe's mean pressure over the last half of the run.
double late_pressure_at(const JobResult& result, const std::string& probe) {
  const std::vector<double>& times = result.tables.at("probes").at("time").numbers;
  const std::vector<double>& p = result.tables.at("probes").at(probe + "_p").numbers;
  double sum = 0;
  double span = 0;
  for (std::size_t n = 1; n < times.size(); ++n) {
    const double dt = times[n] > times.back() / 2 ? times[n] - times[n - 1] : 0;
    sum += dt * p[n];
    span += dt;
  }
  return sum / span - 101325;
}

TEST_P(HardWalls, ANookKeepsItsEnergy) {
  for (const auto& [state, rounding] : states_and_rounding) {
    const JobResult coarse = run(job("nook_blowup/job"), {state});
    const JobResult fine = run(job("nook_blowup/job"), {state, "grid.cells=[48, 36]"});
    EXPECT_NEAR(energy_kept_by(coarse), 1, rounding);
    EXPECT_NEAR(highest_at(fine, "a") / 9700, 1, 0.01);
    EXPECT_LT(highest_at(coarse, "a"), highest_at(fine, "a"));
    EXPECT_NEAR(integral_at(coarse, "a") / integral_at(fine, "a"), 1, 0.05);
  }
}

// The burst's energy, spread over the room of 64 m², makes 62.5 kPa. The rest is still in the waves.
TEST_P(HardWalls, ASlantedRoomKeepsItsEnergy) {
  for (const auto& [state, rounding] : states_and_rounding) {
    const JobResult result = run(job("slanted_room_energy/job"), {state});
    EXPECT_NEAR(energy_kept_by(result), 1, rounding);
    EXPECT_EQ(peak_at(result, "out"), 0);
    EXPECT_NEAR(late_pressure_at(result, "wall") / 62500, 1, 0.05);
  }
}

TEST_P(HardWalls, ARoomHasTheSameLoadsHoweverItIsTurned) {
  const auto turned = [](int degrees, const char* state) {
    return run(Job::from_file("cases/validation/turned_room.yaml"),
               {fmt::format("parameters.degrees={}", degrees), state});
  };
  const JobResult straight = turned(0, "scheme.state=fp64");
  for (const int degrees : {30, 45}) {
    for (const auto& [state, rounding] : states_and_rounding) {
      const JobResult result = turned(degrees, state);
      EXPECT_NEAR(energy_kept_by(result), 1, rounding);
      for (const char* const probe : {"near", "far", "side"}) {
        EXPECT_NEAR(late_pressure_at(result, probe) / late_pressure_at(straight, probe), 1, 0.01)
            << degrees << probe;
        EXPECT_NEAR(impulse_at(result, probe) / impulse_at(straight, probe), 1, 0.05) << degrees << probe;
      }
    }
  }
}

TEST_P(HardWalls, AWindAlongASlantedStreetStaysAsItIs) {
  const JobResult result = run(job("open_slope/job"), {"output.fields=[u]"});
  double change = 0;
  for (const double u : result.fields.at("u").values)
    change = std::fmax(change, std::abs(u - 5 * std::cos(0.3)));
  EXPECT_LT(change, 1e-4);
}

TEST_P(HardWalls, AWiderSlotPassesMore) {
  EXPECT_LT(peak_at(run(job("gap_one_cell/hairline")), "q"), 100);
  EXPECT_NEAR(highest_at(run(job("gap_one_cell/job"), {"grid.cells=[240, 160]"}), "q") / 11000, 1, 0.1);
  double narrower = 0;
  for (int quarters = 1; quarters <= 8; ++quarters) {
    const double peak = highest_at(
        run(job("gap_one_cell/job"), {fmt::format("solids.b.box.lower=[3, 2.05 + {}/40]", quarters)}), "q");
    EXPECT_GT(peak, narrower + 500) << quarters;
    EXPECT_LT(peak, narrower + 2500) << quarters;
    narrower = peak;
  }
}

// Every quarter of a cell takes something off the load, and none as much as half a cell does on average.
TEST_P(HardWalls, AHigherWallPassesLess) {
  for (const auto& [front, back] : {std::pair(6.0, 6.3), {6.35, 6.65}, {6.7, 6.7}, {6.2, 7.6}}) {
    std::vector<double> logs;
    for (int quarters = 8; quarters <= 16; ++quarters) {
      const std::string wall =
          fmt::format("solids.wall.box={{lower: [0, {}], upper: [H - 3 + {}/4, {}]}}", front, quarters, back);
      logs.push_back(std::log(peak_at(run(job("wall_height_snaps/job"), {wall}), "up")));
    }
    const double fall = (logs.front() - logs.back()) / 8;
    EXPECT_GT(fall, 0.04);
    for (int n = 1; n <= 8; ++n) {
      EXPECT_LT(logs[n], logs[n - 1]) << front << " at " << n;
      EXPECT_GT(logs[n], logs[n - 1] - 2 * fall) << front << " at " << n;
    }
  }
}

TEST_P(HardWalls, AThinWallLeaksNothingHoweverItIsGiven) {
  const Scratch folder;
  const std::string sheet =
      folder
          .write("sheet.obj",
                 "v 13.49 -15.305 -1\nv -6.51 19.336 -1\nv -6.51 19.336 1\nv 13.49 -15.305 1\nf 1 2 3 4\n")
          .string();
  const JobResult given = run(job("where_wall_leaks/job"));
  EXPECT_EQ(peak_at(given, "behind"), 0);
  EXPECT_NEAR(highest_force_on_w(given) / 246e3, 1, 0.02);
  for (const std::string& wall :
       {std::string("{where: abs(s) < 1e-6}"), std::string("{where: s > 0 && s < 0.001}"),
        std::string("{where: s^2 < 1e-8}"), std::string("{where: s*s <= 1e-8}"),
        fmt::format("{{file: {}, scale: 1}}", sheet)}) {
    const JobResult result =
        run(job("where_wall_leaks/job"),
            {"solids.w=" + wall,
             wall.starts_with("{file") ? "time.end=0.02" : "define.s=x*cos(pi/6) + y/2 - 4.03"});
    EXPECT_EQ(peak_at(result, "behind"), 0) << wall;
    EXPECT_NEAR(highest_force_on_w(result) / 246e3, 1, 0.03) << wall;
  }
  EXPECT_EQ(peak_at(run(job("where_wall_leaks/job"), {"solids.w={where: abs(sqrt(x^2 + y^2) - 4.5) < 1e-4}"}),
                    "behind"),
            0);
}

// The last cell before an open side is all that lies behind it.
TEST_P(HardWalls, NothingLeaksThroughASideOfTheGrid) {
  for (const char* const sides :
       {"open", "wall", "{x: {where: y > 0, then: wall, else: outflow}, y: periodic}"}) {
    const JobResult result =
        run(job("probe_on_fence/run"), {"grid={cells: [34, 32], lower: [-4, -4], upper: [4.5, 4]}",
                                        "solids.w.box={lower: [4.25, -5], upper: [4.25, 5]}",
                                        "probes={behind: [4.4, 1]}", fmt::format("boundaries={}", sides)});
    EXPECT_EQ(peak_at(result, "behind"), 0) << sides;
  }
}

TEST_P(HardWalls, AProbeOnAFenceReadsTheWorseSideOrTheOneThatItFaces) {
  const JobResult result =
      run(job("probe_on_fence/run"), {"probes.past=[4.0004, 0]", "probes.front={at: [4, 0], facing: [-1, 0]}",
                                      "probes.back={at: [4, 0], facing: [1, 0.5]}"});
  // A side of the grid in the fence's place is an exact mirror.
  const double mirrored =
      peak_at(run(job("probe_on_fence/run"), {"solids={}", "scheme.preset=shocks",
                                              "grid={cells: [64, 96], lower: [-12, -12], upper: [4, 12]}",
                                              "boundaries={x_lower: open, x_upper: wall, y: open}"}),
              "on");
  EXPECT_NEAR(mirrored / 112.5e3, 1, 0.05);  // as on cells an eighth as wide
  for (const char* const probe : {"on", "um", "mm", "past", "front"})
    EXPECT_NEAR(peak_at(result, probe) / mirrored, 1, 1e-3) << probe;
  EXPECT_EQ(peak_at(result, "back"), 0);
  EXPECT_THAT(error_of([] {
                return job("probe_on_fence/run").set("probes.on={at: [4, 0], facing: [0, 1]}").check();
              }),
              HasSubstr("faces along the thin wall"));

  const Tree verdicts = job("probe_on_fence/job")
                            .set("probes.past=[4.5001, 0]")
                            .set("study.grid_error=false")
                            .study({.device = device()})
                            .summary["probes"];
  for (const char* const probe : {"on", "mm", "past"}) EXPECT_EQ(verdicts[probe], "surely") << probe;
}

Job fenced_yard() {
  return Job::from_text(R"(
ambient: {rho: 1.225, p: 101325}
grid: {cells: [40, 40], lower: [0, 0], upper: [40, 40]}
boundaries: wall
solids: {fence: {box: {lower: [20.2, -1], upper: [20.2, 41]}}}
initial: {bursts: [{energy: 3.0e6, mass: 0, at: [16, 20]}]}
time: {end: 0.04}
probes: {front: [18, 20], behind: [22, 20]}
)");
}

TEST_P(HardWalls, ADepositStaysOnItsSideOfAWall) {
  for (const char* const back : {"20.2", "21.3"}) {
    for (const auto& [state, joules] : {std::pair("scheme.state=fp64", 1e-3), {"scheme.state=fp32", 400.0}}) {
      const JobResult result =
          run(fenced_yard(), {state, "initial={deposit: {energy: 1.0e6, at: [19.5, 20], radius: 4}}",
                              fmt::format("solids.fence.box.upper=[{}, 41]", back)});
      EXPECT_EQ(peak_at(result, "behind"), 0) << back;
      EXPECT_NEAR(result.summary["totals"]["final"]["energy"].number(),
                  1e6 + 101325 / 0.4 * 40 * (60.2 - std::stod(back)), joules);
    }
  }
}

TEST_P(HardWalls, ABurstOnAThinWallMustChooseItsSide) {
  EXPECT_THAT(error_of([] { return fenced_yard().set("initial.bursts.0.at=[20.2, 20]").check(); }),
              HasSubstr("lies exactly on a thin wall"));
  EXPECT_EQ(peak_at(run(fenced_yard(), {"initial.bursts.0.at=[20.199, 20]"}), "behind"), 0);
  EXPECT_EQ(peak_at(run(fenced_yard(), {"initial.bursts.0.at=[20.201, 20]"}), "front"), 0);
}

TEST_P(HardWalls, AFenceWithGapsEndsTheRadialRunAndTakesItsLoad) {
  const auto force_on = [](const char* cells) {
    const JobResult result =
        run(fenced_yard(), {"solids.fence={where: 'abs(x - 20) < 0.1 && abs(mod(y, 1) - 0.5) < 0.37'}",
                            fmt::format("grid.cells=[{0}, {0}]", cells)});
    const std::vector<double>& force = result.tables.at("history").at("fence_force_x").numbers;
    return std::ranges::max(force);
  };
  const double share = force_on("40") / force_on("200");
  EXPECT_GT(share, 0.5);
  EXPECT_LT(share, 1.2);
}

TEST_P(HardWalls, NoProbeSeesThroughAWallAtAPeriodicSide) {
  const std::vector<std::string> seam{"boundaries={x: periodic, y: wall}",
                                      "solids.fence={where: 'abs(x - 0.3) < 1e-3 || abs(x - 20.5) < 0.5'}",
                                      "probes={last: [39.9, 20], first: [0.1, 20], past: [0.4, 20]}"};
  const JobResult near = run(fenced_yard().set("initial.bursts.0.at=[6, 20]"), seam);
  const JobResult far = run(fenced_yard().set("initial.bursts.0.at=[34, 20]"), seam);
  EXPECT_EQ(peak_at(near, "last") + peak_at(near, "first") + peak_at(far, "past"), 0);
  EXPECT_GT(std::min({peak_at(far, "last"), peak_at(far, "first"), peak_at(near, "past")}), 1e4);
}

TEST_P(HardWalls, AProbeTypedToTheMillimetreReadsASlantedFacade) {
  const JobResult result = run(job("facade_probe_rounded/job"), {"probes.before=[3.41, 2.085]"});
  EXPECT_GT(peak_at(result, "p"), 50e3);
  EXPECT_NEAR(peak_at(result, "p") / peak_at(result, "before"), 1, 0.01);
}

TEST_P(HardWalls, ForcesNeedNoAmbientState) {
  const auto last_force = [](const char* name, const char* column) {
    return run(job(name)).tables.at("history").at(column).numbers.back();
  };
  EXPECT_NEAR(last_force("force_initial_pressure/bulkhead", "bulkhead_force_x"), 2e5, 1e-6);
  EXPECT_NEAR(last_force("force_initial_pressure/block", "block_force_x"), 0, 1e-3);
}

}  // namespace
}  // namespace brink::testing
