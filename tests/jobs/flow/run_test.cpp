#include "devices.hpp"
#include "errors.hpp"
#include "flows.hpp"
#include "jobs.hpp"
#include "observers.hpp"

namespace brink::testing {
namespace {

using Reason = Snapshot::Reason;

BRINK_TEST_ON_EACH_DEVICE(RunInMemory);

FieldFunction travelling_wave() {
  return evolving([](const Point& at, double time) { return 1 + 0.2 * std::sin(two_pi * (at[0] - time)); });
}

TEST_P(RunInMemory, ReturnsItsLastStateAndItsProbes) {
  const JobResult result = wave_job().run({.device = device()});
  EXPECT_THAT(result.fields.names(), ::testing::ElementsAre("rho", "momentum_x", "energy", "u", "peak_rho"));
  EXPECT_LT(error_norms(result.fields.at("rho"), travelling_wave(), 0.1).linf, 1e-4);
  const Columns& probes = result.tables.at("probes");
  ASSERT_EQ(probes.at("time").numbers.size(), 21U);
  for (std::size_t row = 0; row < 21; ++row) {
    const double time = 0.005 * static_cast<double>(row);
    EXPECT_NEAR(probes.at("time").numbers[row], time, 1e-15);
    EXPECT_NEAR(probes.at("middle_rho").numbers[row], 1 + 0.2 * std::sin(two_pi * (0.5 - time)), 1e-3);
  }
}

TEST(SchemePreset, SetsDefaultsThatOtherKeysOverride) {
  const auto settings_with = [](const std::string& scheme, const std::string& time = "{end: 1}") {
    return Job::from_file("cases/sod.yaml")
        .set("scheme=" + scheme)
        .set("time=" + time)
        .check()
        .summary["settings"];
  };
  const Tree paper = settings_with("{}");
  EXPECT_EQ(paper["scheme"]["splitting"], "global");
  EXPECT_EQ(paper["scheme"]["hybrid"], false);
  EXPECT_EQ(paper["time"]["cfl"], 0.5);
  const Tree shocks = settings_with("{preset: shocks, hybrid: false}");
  EXPECT_EQ(shocks["scheme"]["variables"], "characteristic");
  EXPECT_EQ(shocks["scheme"]["splitting"], "local");
  EXPECT_EQ(shocks["scheme"]["hybrid"], false);
  EXPECT_EQ(shocks["time"]["cfl"], "auto");
  EXPECT_EQ(settings_with("{preset: shocks}", "{end: 1, cfl: 0.3}")["time"]["cfl"], 0.3);
  EXPECT_THAT(error_of([&] { return settings_with("{preset: shock}"); }), HasSubstr("'shocks'"));
  EXPECT_THAT(error_of([&] { return settings_with("{hybrid: true, precision: fp32}"); }),
              HasSubstr("no hybrid"));
}

TEST_P(RunInMemory, HandsEachOutputTimeToTheObserver) {
  KeptSnapshots kept("rho");
  wave_job().set("output.every_time=0.04").run({.device = device()}, {.snapshots = &kept});
  const std::vector<Index> steps{0, 8, 16, 20};
  ASSERT_EQ(kept.snapshots.size(), steps.size());
  for (Index n = 0; n < std::ssize(steps); ++n) {
    const Snapshot& snapshot = kept.snapshots[n];
    EXPECT_EQ(snapshot.number, n);
    EXPECT_EQ(snapshot.step, steps[n]);
    EXPECT_EQ(snapshot.reason, n == 3 ? Reason::end : Reason::output_time);
    EXPECT_LT(error_norms(kept.fields[n], travelling_wave(), snapshot.time).linf, 1e-4);
  }
  EXPECT_EQ(kept.probe_rows, 21);

  KeptSnapshots misspelt("temprature");
  EXPECT_THAT(error_of([&] { return wave_job().run({}, {.snapshots = &misspelt}); }),
              HasSubstr("did you mean 'temperature'"));
}

TEST_P(RunInMemory, ReturnsWhatItHasReachedWhenStopped) {
  StopsAt observer("solving");
  const JobResult stopped = wave_job().set("time.end=1e9").run({.device = device(), .observer = &observer});
  EXPECT_EQ(stopped.summary["interrupted"], true);
  const Index steps = stopped.summary["steps"].integer();
  EXPECT_GT(steps, 0);
  const JobResult limited =
      wave_job().set("time.end=1e9").set("time.max_steps=" + std::to_string(steps)).run({.device = device()});
  EXPECT_EQ(stopped.fields.at("rho").values, limited.fields.at("rho").values);
}

TEST_P(RunInMemory, HandsOverTheLastGoodStateBeforeItThrows) {
  KeptSnapshots kept("p");
  const std::string message = error_of<NumericalError>([&] {
    return wave_job().set("time={end: 99, dt: 0.1}").run({.device = device()}, {.snapshots = &kept});
  });
  ASSERT_EQ(kept.snapshots.size(), 1U);
  EXPECT_EQ(kept.snapshots[0].reason, Reason::failure);
  EXPECT_THAT(message, HasSubstr("blew up in step " + std::to_string(kept.snapshots[0].step + 1)));
  EXPECT_THAT(message, ::testing::Not(HasSubstr("last good state is in")));
  EXPECT_GT(std::ranges::min(kept.fields[0].values), 0);
}

TEST(ConvergeInMemory, StartsFromValuesThatWereOverridden) {
  const JobResult result = wave_job()
                               .set("scheme.order=7")
                               .set("time.dt=0.001")
                               .set("grid.cells=[5]")
                               .converge({}, {.cells = {16, 24}});
  const Columns& table = result.tables.at("convergence");
  EXPECT_EQ(table.at("order").numbers, (std::vector{7.0, 7.0}));
  EXPECT_EQ(table.at("precision").text.back(), "fp64");
  EXPECT_TRUE(std::isnan(table.at("local_order").numbers[0]));
  EXPECT_NEAR(table.at("local_order").numbers[1], 7, 0.3);
}

// The standard atmosphere has these values at sea level, at 288.15 K.
TEST(Temperature, OfACaseInSiUnitsIsInKelvin) {
  Job job = Job::from_text(R"(units: si
grid: {cells: [8], lower: [0], upper: [1]}
boundaries: wall
initial: {rho: 1.225, p: 101325}
time: {end: 0}
output: {fields: [temperature]})");
  const auto temperature = [&] { return job.run().fields.at("temperature").values[0]; };
  EXPECT_NEAR(temperature(), 288.15, 0.01);
  const auto is_of_air = ::testing::Contains(HasSubstr("give gas.gas_constant"));
  EXPECT_THAT(job.check().warnings, ::testing::Not(is_of_air));
  EXPECT_THAT(job.set("gas.gamma=5/3").check().warnings, is_of_air);
  EXPECT_THAT(job.set("gas.gas_constant=2077").check().warnings, ::testing::Not(is_of_air));
  EXPECT_NEAR(temperature(), 101'325 / 1.225 / 2077, 1e-9);
}

TEST(OutputInterval, IsRefusedIfItAsksForBillionsOfSnapshots) {
  // A snapshot has 32 cells, and five fields in HDF5 and three in VTK.
  Job job = wave_job().set("output.every_time=1e-12");
  const auto names_the_demand =
      AllOf(HasSubstr("output.every_time"), HasSubstr("1e+11 snapshots"), HasSubstr("205 TB"));
  ASSERT_THAT(error_of([&] { return job.check(); }), names_the_demand);
  EXPECT_THAT(error_of([&] { return job.run(); }), names_the_demand);
  EXPECT_EQ(job.set("time.max_steps=3").run().summary["steps"], 3);
}

}  // namespace
}  // namespace brink::testing
