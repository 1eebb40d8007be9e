// Restarts, signals and kills.
#include "devices.hpp"
#include "errors.hpp"
#include "program.hpp"
#include "series.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(Restarts);

constexpr const char* blasts =
    "run cases/woodward_colella.yaml --set grid.cells=[100] --set output.fields=[rho,peak_p]";

std::string from(const io::Path& snapshot) {
  return " --restart " + snapshot.string();
}

TEST_P(Restarts, FromAnySnapshotRepeatTheRun) {
  const Outcome whole(blasts, device());
  ASSERT_EQ(whole.status(), 0) << whole.errors();
  for (const char* snapshot : {"snapshot_0000.h5", "snapshot_0007.h5", "final.h5"}) {
    SCOPED_TRACE(snapshot);
    const Outcome rest(blasts + from(whole.file(snapshot)), device());
    ASSERT_EQ(rest.status(), 0) << rest.errors();
    EXPECT_EQ(rest.summary()["steps"], whole.summary()["steps"]);
    EXPECT_EQ(rest.final_field("energy").values, whole.final_field("energy").values);
    EXPECT_EQ(rest.final_field("peak_p").values, whole.final_field("peak_p").values);
    EXPECT_EQ(io::Hdf5File(rest.file("final.h5")).number("number"), 19);
    EXPECT_EQ(density_series(rest.file("fields.pvd")), density_series(whole.file("fields.pvd")));
    EXPECT_EQ(io::read_text(rest.file("probes.csv")), io::read_text(whole.file("probes.csv")));
  }
}

TEST(Restart, OfALoneSnapshotStartsTheSeriesAtItsNumber) {
  const Outcome whole(blasts);
  const Scratch folder;
  std::filesystem::copy_file(whole.file("snapshot_0017.h5"), folder / "saved.h5");
  const Outcome rest(blasts + from(folder / "saved.h5"));
  const std::vector<io::TimeStep> steps = io::read_vtk_series(rest.file("fields.pvd"));
  ASSERT_EQ(steps.size(), 3U);
  EXPECT_EQ(steps.front().file, rest.file("fields_0017.vti"));
  EXPECT_TRUE(rest.wrote("snapshot_0019.h5"));
}

TEST(Restart, WithOtherProbesOrPeaksWarnsAndLosesNothing) {
  const Outcome whole(blasts);
  const std::string earlier = io::read_text(whole.file("probes.csv"));
  const Outcome rest(
      blasts + from(whole.file("snapshot_0017.h5")) +
          " --set probes.wall=[0] --set output.fields.0=peak_rho --set output.fields.1=peak_rho",
      Device::cpu, {.results = whole.file("")});
  EXPECT_THAT(rest.errors(), AllOf(HasSubstr("has no peak_rho"), HasSubstr("the probes differ")));
  EXPECT_EQ(io::read_text(rest.file("probes_before_0017.csv")), earlier);
  EXPECT_EQ(column_of(rest.file("probes.csv"), "time").front(), 17 * 0.002);
}

TEST(Restart, ThatDoesNotFitIsRefusedWithTheCause) {
  const Outcome whole(blasts);
  const auto expect = [&](const std::string& arguments, const std::string& message) {
    const Outcome outcome(blasts + arguments);
    EXPECT_EQ(outcome.status(), 2);
    EXPECT_THAT(outcome.errors(), HasSubstr(message));
    EXPECT_FALSE(outcome.wrote(""));
  };
  const std::string restart = from(whole.file("final.h5"));
  expect(restart + " --set grid.cells.0=50", "has [100] cells from [0] to [1], but the case has [50]");
  expect(restart + " --set gas.gamma=2", "gamma 1.4, but the case has 2");
  expect(restart + " --set time.end=0.01", "raise time.end");
  expect(from(whole.file("fields.pvd")), "is not an HDF5 file");
  io::write_hdf5(whole.file("field.h5"), Grid{}, {{.name = "rho", .values = {1}}}, {});
  expect(from(whole.file("field.h5")), "is not a snapshot");
}

constexpr const char* endless = "run cases/entropy_wave.yaml --set time.end=1e9 --set output.every_steps=700";

TEST_P(Restarts, AfterASignalGoOnAsIfNoneHadCome) {
  for (const auto& [signal, ranks] :
       {std::pair(SIGTERM, 1), std::pair(SIGINT, 1), std::pair(SIGUSR1, 1), std::pair(SIGUSR1, 2)}) {
    SCOPED_TRACE(fmt::format("signal {} on {} ranks", signal, ranks));
    const Outcome stopped(endless, device(),
                          {.launcher = on_ranks(ranks), .signal = signal, .after_file = "snapshot_0001.h5"});
    ASSERT_EQ(stopped.status(), 1) << stopped.errors();
    EXPECT_EQ(stopped.summary()["interrupted"], true);
    EXPECT_FALSE(stopped.wrote("final.h5"));
    const std::size_t snapshots = io::read_vtk_series(stopped.file("fields.pvd")).size();
    const std::string restart = from(stopped.file(fmt::format("snapshot_{:04}.h5", snapshots - 1)));
    EXPECT_THAT(stopped.errors(), HasSubstr(restart));

    const std::string longer =
        fmt::format("{} --set time.max_steps={}", endless, stopped.summary()["steps"].integer() + 50);
    EXPECT_EQ(Outcome(longer + restart, device()).final_field("rho").values,
              Outcome(longer, device()).final_field("rho").values);
  }
}

TEST(Kill, AtAnyMomentLeavesWholeSnapshotsAndAValidSeries) {
  // Writing takes most of this run's time.
  const std::string command =
      "run cases/isentropic_vortex.yaml --set grid.cells=[48,48] --set 'output={every_steps: 1}' --set "
      "probes.a=[0,0]";
  for (int delay = 0; delay < 40; delay += 7) {
    const Outcome killed(
        command, Device::cpu,
        {.signal = SIGKILL, .after_file = "fields.pvd", .delay = std::chrono::milliseconds(delay)});
    const auto series = density_series(killed.file("fields.pvd"));
    ASSERT_FALSE(series.empty());
    for (const std::vector<double>& step : series) EXPECT_EQ(step.size(), 1U + 48 * 48);

    std::size_t last = series.size();
    if (!killed.wrote(fmt::format("snapshot_{:04}.h5", last))) --last;
    const Outcome rest(fmt::format("{} --set time.max_steps={}{}", command, last + 2,
                                   from(killed.file(fmt::format("snapshot_{:04}.h5", last)))),
                       Device::cpu, {.results = killed.file("")});
    ASSERT_EQ(rest.status(), 0) << rest.errors();
    EXPECT_EQ(density_series(rest.file("fields.pvd")).size(), last + 3);
    EXPECT_EQ(column_of(rest.file("probes.csv"), "time").size(), last + 3);
  }
}

}  // namespace
}  // namespace brink::testing
