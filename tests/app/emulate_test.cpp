#include "devices.hpp"
#include "errors.hpp"
#include "io/grid/vtk.hpp"
#include "numbers.hpp"
#include "program.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(EmulatorJobs);

/// With two rows that lack a value.
std::string bowl_table() {
  const Table points = random_points(150, 2, 1);
  std::string text = "x,y,height\n0.5,,1\n0.5,0.5,NA\n";
  for (Index i = 0; i < points.rows(); ++i) {
    text += fmt::format("{},{},{}\n", points.at(i, 0), points.at(i, 1),
                        square(points.at(i, 0)) + square(points.at(i, 1)));
  }
  return text;
}

TEST_P(EmulatorJobs, AnyNumberOfRanksGivesTheSameFiles) {
  const Scratch folder;
  folder.write("train.csv", bowl_table());
  const auto job = folder.write("job.yaml", "train: {file: train.csv}\nemulator: {save_designs: true}");
  for (const char* cells : {"[7, 5]", "[1, 2]"}) {  // the second leaves a rank without a site
    const std::string command = fmt::format(
        "emulate '{}' --set 'sites={{cells: {}, lower: [0, 0], upper: [1, 1]}}'", job.string(), cells);
    const Outcome alone(command, device());
    const Outcome shared(command, device(), {.launcher = on_ranks(3)});
    ASSERT_EQ(shared.status(), 0) << shared.errors();
    EXPECT_THAT(shared.errors(), HasSubstr("skipped 2 of 152 rows"));
    for (const char* name : {"predictions.csv", "designs.csv"})
      EXPECT_EQ(io::read_text(shared.file(name)), io::read_text(alone.file(name)));
  }
}

TEST_P(EmulatorJobs, AMaskedGridOfPredictionsIsInputToRegions) {
  const Scratch folder;
  folder.write("train.csv", bowl_table());
  const auto job = folder.write("job.yaml",
                                "train: {file: train.csv}\nsites: {cells: [20, 20], lower: [0, 0], upper: "
                                "[1, 1], where: x > y + 0.01}");
  const Outcome predicted("emulate " + job.string(), device(), {.results = folder / "predicted"});
  ASSERT_EQ(predicted.status(), 0) << predicted.errors();
  EXPECT_EQ(predicted.summary()["sites"], 190);

  const Outcome regions("regions " + folder
                                         .write("regions.yaml",
                                                "observations: {file: predicted/predictions.vti, variable: "
                                                "height_mean}\nregions: {below: 0.6}")
                                         .string(),
                        device());
  ASSERT_EQ(regions.status(), 0) << regions.errors();
  int inside = 0;
  for (int i = 0; i < 20; ++i) {
    for (int j = 0; j < i; ++j) inside += square(i + 0.5) + square(j + 0.5) <= 0.6 * 400 ? 1 : 0;
  }
  EXPECT_EQ(regions.summary()["inner_cells"], inside);
}

TEST_P(EmulatorJobs, TheResolvedSettingsRepeatTheResult) {
  const Scratch folder;
  folder.write("train.csv", bowl_table());
  const Outcome first(
      "emulate " +
          folder
              .write("job.yaml",
                     "train: {file: train.csv}\nsites: {cells: [3, 3], lower: [0, 0], upper: [1, 1]}")
              .string(),
      device());
  const Outcome second("emulate " + folder.write("again.yaml", to_json(first.summary()["settings"])).string(),
                       device());
  ASSERT_EQ(second.status(), 0) << second.errors();
  EXPECT_EQ(io::read_text(second.file("predictions.csv")), io::read_text(first.file("predictions.csv")));
}

TEST_P(EmulatorJobs, ASetOfRunsPredictsTheFieldOfAnotherRun) {
  const Scratch folder;
  const auto run = [&](double amplitude, const std::string& name) {
    return Outcome(fmt::format("run cases/entropy_wave.yaml --set parameters.amplitude={} --set time.end=0.1",
                               amplitude),
                   Device::cpu, {.results = folder / name})
        .final_field("rho");
  };
  for (int i = 0; i < 6; ++i) run(0.1 + 0.04 * i, fmt::format("runs/{}", i));
  const auto job = folder.write("job.yaml",
                                "train: {files: runs/*/final.h5, variable: rho, parameters: [amplitude]}\n"
                                "sites: {at: [{amplitude: 0.11}, {amplitude: 0.23}]}");
  const Outcome outcome("emulate " + job.string(), device());
  ASSERT_EQ(outcome.status(), 0) << outcome.errors();
  const Field truth = run(0.23, "truth");
  const io::Raster predicted = io::read_vtk_image(outcome.file("predictions_0001.vti"), "rho_mean");
  EXPECT_EQ(predicted.grid, truth.grid);
  EXPECT_LT(largest_difference(predicted.values, truth.values), 1e-4);
  EXPECT_EQ(column_of(outcome.file("predictions.csv"), "amplitude").size(), 2 * truth.values.size());
  EXPECT_THAT(Outcome("emulate " + job.string() + " --set train.parameters=[amplitud]").errors(),
              HasSubstr("did you mean 'amplitude'"));
}

TEST(Emulate, ScoresASampledFieldAgainstAllOfIt) {
  const Outcome flow("run cases/entropy_wave.yaml --set grid.cells=[400] --set time.end=0");
  const Scratch folder;
  const io::Path job = folder.write(
      "job.yaml", fmt::format("train: {{file: {}, variable: rho, sample: 200}}\nemulator: {{nugget: 1e-8}}\n",
                              flow.file("final.h5").string()));
  const Outcome outcome("emulate " + job.string());
  ASSERT_EQ(outcome.status(), 0) << outcome.errors();
  EXPECT_EQ(outcome.summary()["sites"], 400);
  EXPECT_LT(outcome.summary()["scores"]["rho"]["rmse"].number(), 1e-4);
  EXPECT_TRUE(outcome.wrote("predictions.vti"));
}

TEST(Emulate, SkipsIncompleteRowsAndStillNumbersTheFilesRows) {
  const Scratch folder;
  folder.write("train.csv", "x,y\n0,1\n1,NA\n2,3\n3,4\n");
  folder.write("sites.csv", "x\n2.9\n");
  const Outcome outcome(
      "emulate " +
      folder
          .write("job.yaml",
                 "train: {file: train.csv}\nsites: {file: sites.csv}\nemulator: {save_designs: true}")
          .string());
  EXPECT_THAT(outcome.errors(), HasSubstr("skipped 1 of 4 rows"));
  EXPECT_EQ(io::read_text(outcome.file("designs.csv")), "i1,i2,i3\n3,2,0\n");
}

}  // namespace
}  // namespace brink::testing
