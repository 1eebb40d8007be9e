// Charges and vessels, as a job gives them.
#include <fmt/format.h>

#include "brink/explosions.hpp"
#include "brink/job.hpp"
#include "devices.hpp"
#include "errors.hpp"

namespace brink::testing {
namespace {

class Charges : public OnEachDevice {
 protected:
  static Job in_air(const std::string& yaml) {
    return Job::from_text("ambient: {rho: 1.225, p: 101325}\n" + yaml);
  }
  static Tree summary_of(const Job& job) { return job.run({.device = device()}).summary; }

  /// At 3 and 8 m.
  static Tree in_the_open(const std::string& initial) {
    return summary_of(in_air(fmt::format(R"(
grid: {{cells: [300], lower: [0], upper: [15], geometry: spherical}}
boundaries: {{x_upper: open}}
initial: {}
time: {{end: 0.035}}
probes: {{near: [3], far: [8]}}
)",
                                         initial)))["probes"];
  }
};
BRINK_INSTANTIATE_ON_EACH_DEVICE(Charges);

double ratio_of(const char* load, const Tree& found, const Tree& expected) {
  return found[load].number() / expected[load].number();
}

TEST_P(Charges, TheLoadsHangNeitherOnTheCellsNorOnWhenTheGridTakesOver) {
  const Tree radial = in_the_open("{bursts: [{explosive: tnt, mass: 2}]}");
  for (const auto& [spacing, room] :
       {std::pair(0.1, 0.6), {0.1, 2.0}, {0.1, 3.0}, {0.1, 6.0}, {0.2, 1.0}, {0.2, 3.0}}) {
    SCOPED_TRACE(fmt::format("cells of {}, and {} of room", spacing, room));
    // The tracer's edge ends the radial run, and changes nothing else.
    const Tree probes = summary_of(in_air(fmt::format(R"(
tracers: [edge]
grid: {{spacing: {}, lower: [0, 0], upper: [10, 10], geometry: axisymmetric}}
boundaries: {{x_lower: wall, x_upper: open, y_upper: open}}
initial: {{edge: x > {}, bursts: [{{explosive: tnt, mass: 0.5, equivalence: 2, at: [0, 0]}}]}}
time: {{end: 0.025}}
probes: {{near: [0, 3], far: [0, 8]}}
)",
                                                      spacing, room)))["probes"];
    for (const char* const name : {"near", "far"}) {
      EXPECT_NEAR(ratio_of("impulse", probes[name], radial[name]), 1, 0.08);
      EXPECT_NEAR(ratio_of("peak_overpressure", probes[name], radial[name]), 1, 0.25);
      EXPECT_GT(probes[name]["peak_high"].number(), radial[name]["peak_overpressure"].number());
      EXPECT_EQ(probes[name]["kingery_bulmash"]["tnt"], 1.0);
      EXPECT_NEAR(ratio_of("impulse", radial[name], probes[name]["kingery_bulmash"]), 1, 0.05);
    }
  }
}

TEST_P(Charges, ASymmetryChangesNeitherTheLoadsNorTheTestedValues) {
  const auto probes_of = [&](double lower, double mass) {
    return summary_of(in_air(fmt::format(R"(
grid: {{spacing: 0.25, lower: [{0}, {0}, 0], upper: [5, 5, 5]}}
boundaries: {{x_lower: {1}, y_lower: {1}, z_lower: wall, x_upper: open, y_upper: open, z_upper: open}}
solids: {{shed: {{box: {{lower: [3, 3, 0], upper: [3.5, 3.5, 2]}}}}}}
initial: {{bursts: [{{explosive: tnt, mass: {2}, at: [0, 0, 0]}}]}}
time: {{end: 0.01}}
probes: {{open: [4, 0, 0], hidden: [4, 4, 1]}}
)",
                                         lower, lower < 0 ? "open" : "symmetry", mass)))["probes"];
  };
  const Tree whole = probes_of(-5, 4);
  const Tree quarter = probes_of(0, 1);
  EXPECT_NEAR(ratio_of("impulse", quarter["open"], whole["open"]), 1, 0.005);
  EXPECT_EQ(quarter["open"]["kingery_bulmash"], whole["open"]["kingery_bulmash"]);
  EXPECT_EQ(whole["open"]["kingery_bulmash"]["burst"], "surface");
  EXPECT_FALSE(whole["hidden"].contains("kingery_bulmash"));
}

TEST_P(Charges, TheAfterburnDoesNotKeepARunFromSettling) {
  Job job = in_air(R"(
grid: {cells: [32, 24, 12], lower: [0, 0, 0], upper: [16, 12, 6]}
boundaries: {x: open, y: open, z_lower: wall, z_upper: open}
solids: {shed: {box: {lower: [10, 4, 0], upper: [12, 8, 3]}}}
initial: {bursts: [{explosive: tnt, mass: 5, at: [5, 6, 0]}]}
probes: {open: [5, 1, 1], sheltered: [13, 6, 1]}
)");
  const Tree settled = summary_of(job);
  EXPECT_LT(settled["time"].number(), 0.1);
  const Tree longer = summary_of(job.set("time.end=0.3"));
  for (const char* const name : {"open", "sheltered"}) {
    for (const char* const load : {"peak_overpressure", "impulse"})
      EXPECT_NEAR(ratio_of(load, settled["probes"][name], longer["probes"][name]), 1, 1e-3) << name << load;
  }
}

TEST_P(Charges, OnlyAsMuchBurnsAsTheirSpaceHasAirFor) {
  // A room of 8 m³ within an open grid has oxygen for 3.07 kg.
  constexpr double most_burnt = 8 * 1.225 * 0.232 / 0.74;
  for (const auto& [first, second] : {std::pair(1.0, 0.5), {5.0, 2.0}}) {
    const JobResult result = in_air(fmt::format(R"(
grid: {{spacing: 0.25, lower: [0, 0, 0], upper: [3, 2, 2]}}
boundaries: {{x_lower: wall, x_upper: open, y: wall, z: wall}}
solids: {{door: {{box: {{lower: [2, 0, 0], upper: [2.1, 2, 2]}}}}}}
initial: {{bursts: [{{explosive: tnt, mass: {}, at: [0.6, 0.6, 0.6]}}, {{explosive: tnt, mass: {}, at: [1.4, 1.4, 1.4]}}]}}
time: {{end: 0.02}}
output: {{integrals: {{to_come: 1.0e7*rho*unburnt}}}}
)",
                                                first, second))
                                 .run({.device = device()});
    const std::vector<double>& energy = result.tables.at("history").at("energy").numbers;
    const std::vector<double>& to_come = result.tables.at("history").at("to_come").numbers;
    const double air = 101325 / 0.4 * (8 + 0.9 * 4);
    const double expected = air + 4.184e6 * (first + second) + 1e7 * std::min(first + second, most_burnt);
    EXPECT_NEAR((energy.back() + to_come.back()) / expected, 1, 1e-4);
    EXPECT_LT(to_come.back(), 0.4 * to_come.front());
  }
}

TEST_P(Charges, ABurstWithoutItsMassIsNoWeakerThanAVesselOfItsEnergy) {
  for (const auto& [gas, pressure] : {std::pair("air", 1e6), {"air", 2e7}, {"hydrogen", 7e7}}) {
    const Vessel vessel{.gas = gas[0] == 'a' ? StoredGas::air : StoredGas::hydrogen,
                        .pressure = pressure,
                        .volume = 1e6 / pressure};
    const Tree known = in_the_open(fmt::format(
        "{{bursts: [{{vessel: {{gas: {}, pressure: {}, volume: {}}}}}]}}", gas, pressure, vessel.volume));
    const Tree unknown =
        in_the_open(fmt::format("{{bursts: [{{energy: {}}}]}}", contents_of(vessel, 101325).energy));
    for (const char* const name : {"near", "far"}) {
      EXPECT_GT(ratio_of("impulse", unknown[name], known[name]), 0.99) << gas << pressure;
      EXPECT_GT(ratio_of("peak_overpressure", unknown[name], known[name]), 0.99) << gas << pressure;
    }
  }
}

TEST_P(Charges, AVesselIsNoWeakerBesideACloud) {
  const Job alone = in_air(R"(
grid: {spacing: 0.2, lower: [0, 0], upper: [24, 12], geometry: axisymmetric}
boundaries: {x_lower: wall, x_upper: open, y_upper: open}
initial: {bursts: [{vessel: {gas: hydrogen, pressure: 7.0e7, volume: 0.15, in_fire: true}, at: [1, 0]}]}
time: {end: 0.025}
probes: {fence: [0, 8]}
)");
  const Tree expected = summary_of(alone);
  const Tree found =
      summary_of(Job(alone).set("initial.clouds=[{sphere: {centre: [22, 0], radius: 1}, fuel: methane, "
                                "ignition: [22, 0], flame_speed: 10}]"));
  EXPECT_NEAR(ratio_of("impulse", found["probes"]["fence"], expected["probes"]["fence"]), 1.03, 0.05);
  EXPECT_NEAR(expected["bursts"][0]["mass"].number(), 6.03, 0.1);
  EXPECT_NEAR(
      (expected["bursts"][0]["energy"].number() - expected["bursts"][0]["combustion"].number()) / 18e6, 1,
      0.03);
  EXPECT_NEAR(expected["bursts"][0]["tnt_equivalent"].number(),
              expected["bursts"][0]["energy"].number() / 4.184e6, 1e-9);
}

/// The densities, and the work of expanding to one atmosphere, are CoolProp's.
TEST(Vessels, HoldTheMassAndAtLeastTheWorkOfTheRealGas) {
  struct Real {
    StoredGas gas;
    double pressure;
    double density;
    double work;
  };
  for (const Real& real :
       {Real{StoredGas::air, 3e6, 36.66, 4.531e6}, Real{StoredGas::air, 25e6, 286.1, 38.02e6},
        Real{StoredGas::nitrogen, 20e6, 223.3, 31.09e6}, Real{StoredGas::methane, 10e6, 80.94, 21.32e6},
        Real{StoredGas::methane, 25e6, 199.4, 45.58e6}, Real{StoredGas::hydrogen, 35e6, 24.01, 48.98e6},
        Real{StoredGas::hydrogen, 70e6, 40.19, 82.94e6}}) {
    const VesselContents found =
        contents_of({.gas = real.gas, .pressure = real.pressure, .volume = 1, .temperature = 288}, 101325);
    EXPECT_NEAR(found.mass / real.density, 1, 0.03);
    const double p = 0.4 * found.energy + 101325;
    EXPECT_NEAR(p / 0.4 * (1 - std::pow(101325 / p, 2.0 / 7)) / real.work, 1.15, 0.15);
  }
  // Molkov and Kashkarov's stand-alone tank.
  const VesselContents tank = contents_of({StoredGas::hydrogen, 34.3e6, 0.0724, 300.15, true}, 101325);
  EXPECT_NEAR(tank.mass, 1.654, 0.001);
  EXPECT_NEAR(tank.energy, 5.23e6, 0.01e6);
  EXPECT_NEAR(1.8 * (tank.energy + tank.combustion), 1.8 * 5.23e6 + 0.052 * 1.654 * 120e6, 0.02e6);
}

TEST(ChargeInput, IsRefusedWithItsCause) {
  const std::vector<std::pair<const char*, const char*>> faults{
      {"{explosive: c4, mass: 1}", "equivalence"},
      {"{explosive: tnt}", "mass"},
      {"{explosive: tnt, mass: 1, energy: 4}", "one of"},
      {"{explosive: tnt, mass: 1, radius: 1}", "follows from its mass"},
      {"{energy: 1, equivalence: 2}", "only with an explosive"},
      {"{vessel: {gas: hydrogen, pressure: 700, volume: 1}}", "absolute and in Pa"},
      {"{vessel: {gas: hydrogen, pressure: 7.0e7, volume: 1, temperature: 15}}", "kelvin"},
      {"{vessel: {gas: propane, pressure: 1.0e6, volume: 1}}", "methane"},
      {"{vessel: {gas: air, pressure: 1.0e6, volume: 1, in_fire: true}}", "does not burn"}};
  Job job = Job::from_text(R"(
ambient: {rho: 1.2, p: 1.0e5}
grid: {cells: [20], lower: [0], upper: [10], geometry: spherical}
boundaries: open
)");
  const auto error = [&] { return error_of([&] { return job.check({.device = Device::cpu}); }); };
  for (const auto& [burst, cause] : faults) {
    job.set(fmt::format("initial.bursts=[{}]", burst));
    EXPECT_THAT(error(), HasSubstr(cause)) << burst;
  }
  job.set("initial.bursts=[{explosive: tnt, mass: 1}]").set("ambient.p=101.3");
  EXPECT_THAT(error(), HasSubstr("SI units"));
}

}  // namespace
}  // namespace brink::testing
