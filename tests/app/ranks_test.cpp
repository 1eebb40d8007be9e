// The program under mpirun. On a GPU, the ranks share it.
#include "devices.hpp"
#include "errors.hpp"
#include "program.hpp"
#include "series.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(Ranks);

/// It has every kind of boundary and of field, on a grid that no count of ranks divides evenly.
constexpr std::string_view everything = R"(
define: {ripple: 0.2*sin(7*x + 5*y + 3*z - 9*t)}
grid: {cells: [83, 77], lower: [0, 0], upper: [1, 1]}
boundaries:
  x: periodic
  y_lower: {where: x < 0.3 + t, then: {state: {rho: 1 + ripple, v: 2, p: 0.1}}, else: wall}
  y_upper: outflow
initial:
  rho: 1 + ripple
  u: ripple
  p: 1.0e-6
  deposit: {energy: 0.1, at: [0.02, 0.5], radius: 0.1}
exact: {rho: 1}
scheme: {order: 7, variables: characteristic, positivity: true}
time: {end: 1, max_steps: 24}
output: {fields: [rho, u, v, p, vorticity, schlieren, peak_mach], every_steps: 9}
probes: {corner: [0.495, 0.495], edge: [0, 0.5]}
)";

void expect_same_fields(const Outcome& outcome, const Outcome& alone, const io::Words& names) {
  ASSERT_EQ(outcome.status(), 0) << outcome.errors();
  for (const std::string& name : names) {
    EXPECT_TRUE(
        std::ranges::equal(outcome.final_field(name).values, alone.final_field(name).values,
                           [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }))
        << name;
  }
}

TEST_P(Ranks, DoNotChangeABitOfAnyOutput) {
  const Scratch folder;
  const std::string command = "run " + folder.write("case.yaml", std::string(everything)).string();
  const Outcome alone(command, device());
  ASSERT_EQ(alone.status(), 0) << alone.errors();
  for (const int count : {2, 3, 4}) {
    SCOPED_TRACE(count);
    const Outcome shared(command, device(), {.launcher = on_ranks(count)});
    expect_same_fields(shared, alone,
                       {"rho", "momentum_x", "momentum_y", "energy", "vorticity", "schlieren", "peak_mach"});
    EXPECT_EQ(io::read_text(shared.file("probes.csv")), io::read_text(alone.file("probes.csv")));
    EXPECT_TRUE(density_series(shared.file("fields.pvd")) == density_series(alone.file("fields.pvd")));
    EXPECT_TRUE(vtk_values(shared.file("fields_0003.pvti"), "velocity") ==
                vtk_values(alone.file("fields_0003.vti"), "velocity"));

    EXPECT_EQ(shared.summary()["ranks"], count);
    EXPECT_EQ(shared.summary()["minima"], alone.summary()["minima"]);
    for (const auto& [block, part, key] :
         {std::array{"totals", "final", "mass"}, std::array{"totals", "initial", "energy"},
          std::array{"errors", "rho", "l2"}, std::array{"errors", "rho", "linf"}}) {
      EXPECT_NEAR(shared.summary()[block][part][key].number(), alone.summary()[block][part][key].number(),
                  1e-13)
          << key;
    }
  }
}

TEST_P(Ranks, CutOneToThreeAxesInEveryPlacement) {
  const std::vector<std::pair<std::string, int>> runs{
      {"toro_3.yaml --set grid.cells=[101] --set scheme.precision=df", 4},
      {"entropy_wave.yaml --set grid.cells=[21] --set scheme.order=9", 4},
      {"riemann_2d.yaml --set grid.cells=[45,43] --set scheme.precision=w32p64", 4},
      {"isentropic_vortex.yaml --set grid.cells=[37,75] --set scheme.precision=w32p64", 2},
      {"sedov_3d.yaml --set grid.cells=[19,21,23]", 3},
      {"wave_3d.yaml --set grid.cells=[37,35,39] --set scheme.order=9", 8}};
  for (const auto& [arguments, count] : runs) {
    SCOPED_TRACE(arguments);
    const std::string command = "run cases/" + arguments + " --set time.max_steps=10";
    const Outcome alone(command, device());
    const Outcome shared(command, device(), {.launcher = on_ranks(count)});
    expect_same_fields(shared, alone, {"rho", "momentum_x", "energy"});
    EXPECT_TRUE(density_series(shared.file("fields.pvd")) == density_series(alone.file("fields.pvd")));
  }
}

TEST_P(Ranks, AndRestartsDoNotChangeABitWithThePreset) {
  const Scratch folder;
  const std::string mixed = folder.write("case.yaml", std::string(everything)).string();
  // The blasts start in one rank's corner, and cross into blocks that have been skipped so far.
  for (const std::string& file :
       {mixed + " --set 'scheme={}'", mixed + " --set 'scheme={state: fp32}' --set initial.p=0.1",
        std::string("cases/sedov_2d.yaml --set 'scheme={}' --set grid.cells=[90,70] --set "
                    "initial.deposit.at=[0.4,0.4]"),
        std::string("cases/sedov_3d.yaml --set 'scheme={}' --set grid.cells=[40,22,23] --set "
                    "initial.deposit.at=[0.4,0,0]"),
        std::string(
            "cases/site.yaml --set 'scheme={state: fp32}' --set grid.cells=[45,43,14] --set time.end=1")}) {
    SCOPED_TRACE(file);
    const std::string command = "run " + file + " --set scheme.preset=shocks --set time.max_steps=";
    const Outcome alone(command + "40", device());
    const Outcome first(command + "15", device(), {.launcher = on_ranks(4)});
    const Outcome rest(command + "40 --restart " + first.file("final.h5").string(), device(),
                       {.launcher = on_ranks(3)});
    expect_same_fields(rest, alone, {"rho", "momentum_x", "momentum_y", "energy"});
    EXPECT_EQ(rest.summary()["retried_steps"], alone.summary()["retried_steps"]);
  }
}

TEST_P(Ranks, MayChangeAtEachRestart) {
  const Scratch folder;
  const std::string command = "run " + folder.write("case.yaml", std::string(everything)).string();
  const Outcome alone(command, device());
  const io::Path results = folder / "results";
  const Outcome first(command + " --set time.max_steps=9", device(),
                      {.launcher = on_ranks(4), .results = results});
  const std::string restart = command + " --restart " + (results / "final.h5").string();
  const Outcome second(restart + " --set time.max_steps=18", device(), {.results = results});
  const Outcome third(restart, device(), {.launcher = on_ranks(3), .results = results});
  expect_same_fields(third, alone, {"rho", "momentum_x", "momentum_y", "energy", "peak_mach"});
  EXPECT_EQ(io::read_text(third.file("probes.csv")), io::read_text(alone.file("probes.csv")));
  EXPECT_TRUE(density_series(third.file("fields.pvd")) == density_series(alone.file("fields.pvd")));
}

/// The one line in which the program complains.
std::string complaint(const Outcome& outcome) {
  const std::string errors = outcome.errors();
  const std::size_t first = errors.find("brink: error");
  if (first == std::string::npos || first != errors.rfind("brink: error"))
    return "(not exactly one complaint)";
  return errors.substr(first, errors.find('\n', first) - first);
}

TEST_P(Ranks, ABlowUpOnOneEndsAllWithTheSameMessageAndState) {
  const Scratch folder;
  const std::string command =
      "run cases/toro_2.yaml --set parameters.speed=10 --set initial.riemann.at=0.9 --set 'scheme={order: "
      "9}'";
  const Outcome alone(command, device(), {.results = folder / "results"});
  const Field kept = io::read_hdf5_field(alone.file("last_good.h5"), "energy");
  std::filesystem::remove(alone.file("last_good.h5"));
  const Outcome shared(command, device(), {.launcher = on_ranks(3), .results = folder / "results"});
  EXPECT_EQ(shared.status(), 3);
  EXPECT_THAT(complaint(shared), AllOf(complaint(alone), HasSubstr("blew up in step")));
  EXPECT_EQ(io::read_hdf5_field(shared.file("last_good.h5"), "energy").values, kept.values);
}

TEST(RankFaults, EndTheJobWithOneMessage) {
  const auto expect = [](const std::string& arguments, const Launch& launch, int status,
                         const std::string& message) {
    const Outcome outcome("run cases/sod.yaml " + arguments, Device::cpu, launch);
    EXPECT_EQ(outcome.status(), status) << arguments;
    EXPECT_THAT(complaint(outcome), HasSubstr(message)) << outcome.errors();
  };
  const Launch three{.launcher = on_ranks(3)};
  expect("--set scheme.order=4", three, 2, "must be 5, 7 or 9");
  expect("--set grid.cells=[8]", three, 2, "use 2 ranks or more cells");
  expect("--set exact={} --set initial.riemann.right.p=0.9-x", three, 2, "the initial p is");
  expect("--set 'boundaries={x_lower: wall, x_upper: {state: {rho: 0.125, p: 0.1 - t}}}'", three, 2,
         "the x_upper boundary's p");

  const Scratch folder;
  std::filesystem::create_directories(folder / "fields_0000/piece_2.vti/in_the_way");
  expect("", {.launcher = on_ranks(3), .results = folder / ""}, 1, "piece_2.vti");

  // Only the last rank gets the bad value, so the others never learn of it.
  const std::string others =
      fmt::format("{} {} run cases/sod.yaml --device cpu : -n 1", on_ranks(2), program());
  expect("--set scheme.order=4", {.launcher = others}, 2, "must be 5, 7 or 9");
}

TEST(OtherCommands, GiveTheSameUnderMpirun) {
  const std::string converge = "converge cases/entropy_wave.yaml --cells 16,32";
  const Outcome shared(converge, Device::cpu, {.launcher = on_ranks(2)});
  EXPECT_EQ(shared.summary()["series"][0]["linf"], Outcome(converge).summary()["series"][0]["linf"]);
  const Outcome idle("check tests/data/reference/emulator/nn_fixed_2d/job.yaml", Device::cpu,
                     {.launcher = on_ranks(2)});
  EXPECT_EQ(idle.status(), 0);
  EXPECT_THAT(idle.errors(), HasSubstr("computes on one rank"));
}

}  // namespace
}  // namespace brink::testing
