// Flames in clouds, and the panels that vent them.
#include <fmt/format.h>

#include "brink/job.hpp"
#include "devices.hpp"
#include "errors.hpp"
#include "numbers.hpp"

namespace brink::testing {
namespace {

class Clouds : public OnEachDevice {
 protected:
  static Job in_air(const std::string& yaml) {
    return Job::from_text("ambient: {rho: 1.225, p: 101325}\n" + yaml);
  }
  static JobResult run(const Job& job) { return job.run({.device = device()}); }
  static Job vented_room(double spacing) {
    return Job::from_file("cases/vented_room.yaml")
        .set("grid.spacing", spacing)
        .set("grid.upper=[8,3,3.5]")
        .set("time.end=0.12")
        .set("probes.outside=[7,0,1]");
  }
};
BRINK_INSTANTIATE_ON_EACH_DEVICE(Clouds);

/// Taylor's (1946) flow ahead of a sphere that expands evenly, in a mixture of methane. The sphere is a
/// flame, and leaves the gas at rest.
class TaylorSphere {
 public:
  explicit TaylorSphere(double flame_speed) : flame_speed_(flame_speed) {
    double weaker = -20;
    double stronger = 0;
    for (int halving = 0; halving < 40; ++halving) {
      const double middle = (weaker + stronger) / 2;
      (needed_heat(1 + std::exp(middle)) > heat() ? stronger : weaker) = middle;
    }
    shock_mach_ = 1 + std::exp(weaker);
  }

  [[nodiscard]] double overpressure_at(double ray) const { return gas_at(ray, shock_mach_).p - still_p; }

 private:
  static constexpr double still_p = 101325;
  static constexpr double still_rho = 0.958 * 1.225;

  struct Moving {
    double rho;
    double u;
    double p;
  };

  static double burnt_enthalpy(double p_over_rho) { return (p_over_rho - 142500) / 0.25 + p_over_rho; }
  static double heat() { return burnt_enthalpy(7.78 * still_p / still_rho) - 3.5 * still_p / still_rho; }

  /// From the shock inwards, in steps that are shortest there.
  static Moving gas_at(double ray, double mach) {
    constexpr int steps = 40000;
    const double shock = mach * std::sqrt(1.4 * still_p / still_rho);
    const double squeeze = 6 * square(mach) / (square(mach) + 5);
    const Moving behind{squeeze * still_rho, shock * (1 - 1 / squeeze), still_p * (7 * square(mach) - 1) / 6};
    Moving gas = behind;
    const auto ray_after = [&](int step) {
      return shock + (ray - shock) * std::pow(static_cast<double>(step) / steps, 4);
    };
    for (int step = 0; step < steps; ++step) {
      const double at = ray_after(step);
      const double sound_squared = 1.4 * gas.p / gas.rho;
      const double change =
          -2 * gas.u / at / (1 - square(at - gas.u) / sound_squared) * (ray_after(step + 1) - at);
      gas.rho *= 1 + (at - gas.u) * change / sound_squared;
      gas.u += change;
      if (gas.u > at) return gas;  // as a piston would have it, which no flame can
      gas.p = behind.p * std::pow(gas.rho / behind.rho, 1.4);
    }
    return gas;
  }

  [[nodiscard]] double needed_heat(double mach) const {
    const Moving ahead = gas_at(flame_speed_, mach);
    const double inflow = flame_speed_ - ahead.u;
    const double p = ahead.p - ahead.rho * inflow * ahead.u;
    if (!(inflow > 0)) return HUGE_VAL;
    return burnt_enthalpy(p * flame_speed_ / (ahead.rho * inflow)) - 3.5 * ahead.p / ahead.rho +
           (square(flame_speed_) - square(inflow)) / 2;
  }

  double flame_speed_;
  double shock_mach_ = 1;
};

TEST_P(Clouds, TheFlowAheadOfAFlameIsTaylors) {
  struct Layout {
    const char* name;
    const char* keys;
    int dimensions;
  };
  constexpr double end = 0.02;
  for (const Layout& layout :
       {Layout{"spherical", "cells: [400], lower: [0], upper: [10], geometry: spherical", 1},
        {"axisymmetric", "cells: [320, 320], lower: [0, 0], upper: [10, 10], geometry: axisymmetric", 2}}) {
    for (const double speed : {150.0, 250.0, 340.0}) {
      const std::string origin = layout.dimensions == 1 ? "[0]" : "[0, 0]";
      const Field p = run(in_air(fmt::format(R"(
grid: {{{0}}}
boundaries: wall
initial: {{clouds: [{{sphere: {{centre: {1}, radius: 20}}, fuel: methane, ignition: {1}, flame_speed: {2}}}]}}
time: {{end: {3}}}
)",
                                             layout.keys, origin, speed, end)))
                          .fields.at("p");
      const TaylorSphere exact(speed);
      double worst = 0;

      for (const double share : {0.2, 0.4, 0.6}) {
        const double ray = std::lerp(speed, std::max(340.0, 1.25 * speed), share + (speed > 300 ? 0.1 : 0));
        // In 2D, along the diagonal.
        const auto along = static_cast<Index>(ray * end / std::sqrt(layout.dimensions) / p.grid.spacing(0));
        const Index n = p.block.number({along, layout.dimensions == 2 ? along : 0});
        const double radius = std::hypot(p.centre(n)[0], p.centre(n)[1]);
        worst = std::max(worst, std::abs((p.values[n] - 101325) / exact.overpressure_at(radius / end) - 1));
      }
      fmt::print("{}, {} m/s: within {:.1f}%\n", layout.name, speed, 100 * worst);
      EXPECT_LT(worst, 0.05);
    }
  }
}

/// Those pressures are from Cantera's chemical equilibrium.
TEST_P(Clouds, AFullVesselEndsNearTheRealPressure) {
  for (const auto& [fuel, bars] : {std::pair("hydrogen", 8.29), {"methane", 9.11}, {"propane", 9.67}}) {
    const JobResult result = run(in_air(fmt::format(R"(
grid: {{cells: [40], lower: [0], upper: [1], geometry: spherical}}
boundaries: wall
initial: {{clouds: [{{sphere: {{centre: [0], radius: 1}}, fuel: {}, flame_speed: 20}}]}}
output: {{fields: [p, unburnt]}}
)",
                                                    fuel)));
    EXPECT_NEAR(mean_of(result.fields.at("p").values) / (101325 * bars), 1.03, 0.03) << fuel;
    EXPECT_LT(std::ranges::max(result.fields.at("unburnt").values), 1e-6);
  }
}

TEST_P(Clouds, TheRangesHoldTheLoadsOfFarFinerCells) {
  for (const double speed : {30.0, 120.0, 300.0, 700.0}) {
    Job job = in_air(fmt::format(R"(
grid: {{lower: [0], upper: [30], geometry: spherical}}
boundaries: open
initial: {{clouds: [{{sphere: {{centre: [0], radius: 3}}, fuel: propane, flame_speed: {}}}]}}
probes: {{near: [8], far: [25]}}
)",
                                 speed));
    const Tree chosen = run(job).summary;
    EXPECT_NEAR(chosen["resolution"].number(), 40, 1);
    const Tree coarse = run(job.set("grid.spacing=0.5")).summary;
    const Tree fine = run(job.set("grid.spacing=0.025")).summary;
    for (const Tree& found : {chosen, coarse}) {
      for (const char* const name : {"near", "far"}) {
        for (const auto& [load, stem] : {std::pair("peak_overpressure", "peak"), {"impulse", "impulse"}}) {
          SCOPED_TRACE(fmt::format("{} m/s, {}, {}", speed, name, load));
          EXPECT_LT(found["probes"][name][fmt::format("{}_low", stem)].number(),
                    fine["probes"][name][load].number());
          EXPECT_GT(found["probes"][name][fmt::format("{}_high", stem)].number(),
                    fine["probes"][name][load].number());
        }
      }
    }
  }
}

TEST_P(Clouds, AVentedRoomsPeakConvergesAndFallsAsTheVentGrows) {
  const auto peak_of = [&](const Job& job) {
    const Tree summary = run(job).summary;
    EXPECT_EQ(summary["solids"]["vent"]["failed"], true);
    EXPECT_NEAR(summary["solids"]["vent"]["pressure_across"].number(), 5100, 100);
    return summary["probes"]["room"]["peak_overpressure"].number();
  };
  const double usual = peak_of(vented_room(0.25));
  EXPECT_NEAR(peak_of(vented_room(0.125)) / usual, 1, 0.15);
  EXPECT_GT(peak_of(vented_room(0.25).set("parameters.vent=1")), 1.5 * usual);
  EXPECT_LT(peak_of(vented_room(0.25).set("parameters.vent=2.2")), 0.8 * usual);
}

TEST_P(Clouds, ASlowFlameSettlesAndIsWarnedOfNearSides) {
  const JobResult result = run(in_air(R"(
grid: {spacing: 0.5, lower: [0, 0, 0], upper: [16, 12, 6]}
boundaries: {x: open, y: open, z_lower: wall, z_upper: open}
initial: {clouds: [{box: {lower: [2, 2, 0], upper: [6, 8, 2]}, fuel: propane, ignition: [4, 5, 0], flame_speed: 20}]}
output: {fields: [unburnt]}
)"));
  EXPECT_THAT(result.warnings, ::testing::ElementsAre(HasSubstr("the open side x_lower is 4")));
  EXPECT_LT(result.summary["time"].number(), 0.7);
  EXPECT_LT(std::ranges::max(result.fields.at("unburnt").values), 1e-3);
}

TEST_P(Clouds, AVentThatNeverFailsIsAWall) {
  const JobResult stout = run(vented_room(0.25).set("solids.vent.fails_at=1.0e9"));
  const JobResult wall =
      run(vented_room(0.25).set("solids.vent={box: {lower: [4, 0, 0], upper: [4, vent/2, vent]}}"));
  EXPECT_EQ(stout.fields.at("energy").values, wall.fields.at("energy").values);
  EXPECT_EQ(stout.summary["probes"], wall.summary["probes"]);
  EXPECT_EQ(stout.summary["probes"]["outside"]["peak_overpressure"], 0.0);
  EXPECT_TRUE(stout.summary["solids"]["vent"]["time_of_failure"].is_null());
  EXPECT_FALSE(wall.summary["solids"]["vent"].contains("failed"));
}

/// A shock of 50 kPa meets it after 2 m, at 405.9 m/s, and is reflected at 119.8 kPa.
TEST_P(Clouds, APanelFailsByTheReflectedPressureWhenTheShockComes) {
  for (const double thickness : {0.0, 0.33}) {
    const auto with_strength = [&](double strength) {
      return run(in_air(fmt::format(R"(
grid: {{cells: [150, 6], lower: [0, 0], upper: [6, 0.24]}}
boundaries: {{x: outflow, y: wall}}
solids: {{pane: {{box: {{lower: [3.01, 0], upper: [3.01 + {}, 0.24]}}, fails_at: {}}}}}
initial: {{rho: "x < 1 ? 1.6284 : 1.225", u: 100.55*(x < 1), p: 101325 + 50000*(x < 1)}}
time: {{end: 0.01}}
probes: {{behind: [4, 0.1]}}
)",
                                    thickness, strength)))
          .summary;
    };
    const Tree weak = with_strength(110e3);
    EXPECT_NEAR(weak["solids"]["pane"]["time_of_failure"].number(), (2.01 + 0.06) / 405.9,
                0.06 / 405.9);  // within three cells after it
    EXPECT_GT(weak["probes"]["behind"]["peak_overpressure"].number(), 45e3);
    const Tree strong = with_strength(130e3);
    EXPECT_EQ(strong["solids"]["pane"]["failed"], false);
    EXPECT_NEAR(strong["solids"]["pane"]["pressure_across"].number() / 119.8e3, 1, 0.03);
  }
}

TEST(CloudInput, IsRefusedWithItsCause) {
  const auto cloud = [](const char* keys) {
    return fmt::format("initial.clouds=[{{box: {{lower: [0, 0, 0], upper: [1, 1, 1]}}, {}}}]", keys);
  };
  const std::vector<std::pair<std::string, const char*>> faults{
      {cloud("fuel: methane, ignition: [2, 0, 0], flame_speed: 9"), "must lie in it"},
      {cloud("fuel: methane, ignition: [0, 0, 0]"), "flame_speed"},
      {cloud("fuel: petrol, ignition: [0, 0, 0], flame_speed: 9"), "propane"},
      {"initial.bursts=[{explosive: tnt, mass: 1, at: [0.5, 0.5, 0.5]}]", "inside a cloud"},
      {"gases={helium: {gamma: 1.667, gas_constant: 2077}}", "no second gas"},
      {"solids.above_vent.box.lower=[4,0,0]", "leave a hole"},
      {"solids.vent.fails_at=0", "positive"}};
  for (const auto& [change, cause] : faults) {
    const Job job = Job::from_file("cases/vented_room.yaml").set("grid.spacing=0.5").set(change);
    EXPECT_THAT(error_of([&] { return job.check({.device = Device::cpu}); }), HasSubstr(cause)) << change;
  }
}

}  // namespace
}  // namespace brink::testing
