// Every command, through the program.
#include "devices.hpp"
#include "errors.hpp"
#include "io/grid/hdf5.hpp"
#include "numbers.hpp"
#include "program.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(Commands);

TEST_P(Commands, RunSummarisesTheEntropyWave) {
  const Outcome outcome("run cases/entropy_wave.yaml", device());
  ASSERT_EQ(outcome.status(), 0) << outcome.errors();
  auto summary = outcome.summary();
  EXPECT_EQ(summary["format_version"], 1);
  EXPECT_EQ(summary["command"], "run");
  EXPECT_EQ(summary["device"], device() == Device::gpu ? "gpu" : "cpu");
  EXPECT_EQ(summary["steps"], 2134);
  EXPECT_EQ(summary["time"], 20);
  EXPECT_EQ(summary["settings"]["gas"]["gamma"], 1.4);
  EXPECT_NEAR(summary["errors"]["rho"]["l2"].number(), 3.1475e-6, 3e-8);
  EXPECT_NEAR(summary["totals"]["final"]["mass"].number(), 1, 1e-13);
  EXPECT_NEAR(summary["minima"]["p"].number(), 1 / 1.4, 1e-5);
  EXPECT_NEAR(io::read_hdf5_field(outcome.file("final.h5"), "momentum_x").values[16], 0.05 * 1.2, 1e-4);
}

TEST_P(Commands, ConvergeFindsTheDesignOrders) {
  const Outcome outcome("converge cases/entropy_wave.yaml --cells 16,32,64 --orders 5,9 --precisions fp64,df",
                        device());
  ASSERT_EQ(outcome.status(), 0) << outcome.errors();
  const auto series = outcome.summary()["series"];
  ASSERT_EQ(series.size(), 4);
  for (const Tree& one : series.items())
    EXPECT_NEAR(one["fitted_order"].number(), one["order"] == 5 ? 4.98 : 8.96, 0.01);
  EXPECT_EQ(column_of(outcome.file("convergence.csv"), "l2").back(), series[3]["l2"][2].number());
  EXPECT_THAT(io::read_text(outcome.file("report.html")), HasSubstr("WENO9 df"));
}

TEST_P(Commands, TheVortexAndItsRegionsFromNoisySensors) {
  const Outcome flow("run cases/isentropic_vortex.yaml --set grid.cells=[64,64]", device());
  ASSERT_EQ(flow.status(), 0) << flow.errors();
  EXPECT_NEAR(flow.summary()["errors"]["rho"]["l2"].number(), 1.622e-4, 0.05 * 1.622e-4);
  EXPECT_THAT(io::read_text(flow.file("fields.pvd")),
              AllOf(HasSubstr(R"(timestep="0" file="fields_0000.vti")"),
                    HasSubstr(R"(timestep="20" file="fields_0010.vti")")));

  const Outcome regions(
      "regions cases/vortex_regions.yaml --set observations.file=" + flow.file("snapshot_0000.h5").string(),
      device());
  ASSERT_EQ(regions.status(), 0) << regions.errors();
  // The initial density is 0.998 at this distance from the centre.
  const double radius = 0.05 * std::sqrt(std::log(0.002 / (1 - std::pow(0.998, 0.4))));
  const double area = std::numbers::pi * square(radius);
  EXPECT_THAT(regions.summary()["inner_area"].number(),
              AllOf(::testing::Gt(0.6 * area), ::testing::Le(1.1 * area)));
  EXPECT_THAT(regions.summary()["outer_area"].number(),
              AllOf(::testing::Ge(0.9 * area), ::testing::Lt(1.5 * area)));
  EXPECT_EQ(regions.summary()["truth"]["cells"], 32);  // cell centres within 3.06 cells of a corner
  for (const char* name : {"regions.h5", "regions.vti", "contours.vtp", "report.html"})
    EXPECT_TRUE(regions.wrote(name)) << name;
}

TEST_P(Commands, TheBlastStudyCoversFreshRuns) {
  const Outcome outcome(
      "study cases/blast_study.yaml --set grid.cells=[24,24] --set study.validation_runs=200 --set "
      "study.grid_error=false",
      device());
  ASSERT_EQ(outcome.status(), 0) << outcome.errors();
  auto summary = outcome.summary();
  EXPECT_EQ(summary["members"]["run"], 328);
  EXPECT_EQ(summary["members"]["failed"], 0);
  EXPECT_GT(summary["inner_cells"].number(), 0);
  EXPECT_GT(summary["outer_cells"].number(), summary["inner_cells"].number());
  for (const char* side : {"inner_coverage", "outer_coverage"}) {
    EXPECT_NEAR(summary["validation"][side].number(), 0.9, 3 * std::sqrt(0.9 * 0.1 / 200)) << side;
  }

  // A member is the run at the parameters that design.csv gives it.
  const auto value = [&](const char* name) { return column_of(outcome.file("design.csv"), name)[5]; };
  const Outcome alone(
      fmt::format("run cases/blast_study.yaml --set grid.cells=[24,24] --set 'output={{fields: [peak_p]}}' "
                  "--set parameters.energy={} --set parameters.x0={} --set parameters.y0={}",
                  value("energy"), value("x0"), value("y0")),
      device());
  const std::string design = io::read_text(outcome.file("design.csv"));
  const std::size_t file = design.find("members/", design.find("\n5,design"));
  EXPECT_EQ(
      io::read_hdf5_field(outcome.file(design.substr(file, design.find('\n', file) - file)), "peak_p").values,
      io::read_hdf5_field(alone.file("final.h5"), "peak_p").values);
}

TEST(Placements, AutoIsResolvedAndTheLossyOnesWarn) {
  const std::string run = "run cases/entropy_wave.yaml --set time.end=1 --set scheme.precision=";
  EXPECT_EQ(Outcome(run + "auto").summary()["settings"]["scheme"]["precision"], "fp64");
  EXPECT_THAT(Outcome(run + "w32p64-naive").errors(), HasSubstr("loses the design order"));
  EXPECT_EQ(Outcome(run + "fp32 --set scheme.variables=characteristic").status(), 2);
}

TEST(Snapshots, FollowEveryStepsAndTheChosenFormats) {
  const Outcome steps(
      "run cases/entropy_wave.yaml --set time.max_steps=5 --set 'output={every_steps: 2, formats: [hdf5]}'");
  EXPECT_TRUE(steps.wrote("snapshot_0003.h5"));  // steps 0, 2, 4 and 5
  EXPECT_FALSE(steps.wrote("snapshot_0004.h5") || steps.wrote("fields.pvd"));
  EXPECT_THAT(steps.errors(), HasSubstr("max_steps stopped the run"));
  const Outcome none("run cases/entropy_wave.yaml --set output.formats=[]");
  EXPECT_THAT(
      io::matching_files(none.file("*")),
      ::testing::ElementsAre(none.file("history.csv"), none.file("report.html"), none.file("summary.json")));
}

TEST(Check, PrintsSettingsThatAreThemselvesTheSameJob) {
  for (const std::string job :
       {"cases/blast_study.yaml", "cases/isentropic_vortex.yaml", "cases/double_mach.yaml",
        "cases/le_blanc.yaml", "cases/sedov_2d.yaml", "cases/kelvin_helmholtz.yaml",
        "tests/data/reference/emulator/alc_mle_8d/job.yaml",
        "tests/data/reference/regions/synthetic_matern/job.yaml"}) {
    const auto settings = [](const Outcome& outcome) {
      return outcome.output().substr(0, outcome.output().find("# A valid"));
    };
    const Outcome first("check " + job);
    ASSERT_EQ(first.status(), 0) << first.errors();
    EXPECT_THAT(first.output(), HasSubstr("GB of memory"));
    EXPECT_LT(std::ranges::count(first.output(), '\n'), 70) << job;
    EXPECT_FALSE(first.wrote(""));
    const Scratch folder;
    EXPECT_EQ(settings(Outcome("check " + folder.write("job.yaml", first.output()).string())),
              settings(first));
  }
}

}  // namespace
}  // namespace brink::testing
