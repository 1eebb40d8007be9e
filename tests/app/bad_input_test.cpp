#include "errors.hpp"
#include "io/grid/hdf5.hpp"
#include "program.hpp"

namespace brink::testing {
namespace {

constexpr std::string_view valid_case = R"(parameters: {mach: 0.5}
grid: {cells: [16], lower: [0], upper: [1]}
boundaries: periodic
initial: {rho: 1 + 0.1*sin(2*pi*x), u: mach, p: 1}
scheme:
  order: 5
time: {end: 0.1}
)";

void expect_refusal(const std::string& arguments, const std::string& message) {
  const Outcome outcome(arguments);
  EXPECT_EQ(outcome.status(), 2) << arguments;
  EXPECT_THAT(outcome.errors(), HasSubstr(message));
  EXPECT_FALSE(outcome.wrote("")) << arguments;
}

TEST(BadInput, AWordInPlaceOfABlockIsOneProblemThatListsTheKeys) {
  const Scratch folder;
  expect_refusal(
      "run " + folder.write("case.yaml", std::string(valid_case) + "\nambient: air\n").string(),
      "ambient: expected keys and values, such as {key: value}; the keys here are rho, u, v, w, p");
  EXPECT_THAT(Outcome("run " + (folder / "case.yaml").string()).errors(),
              ::testing::Not(HasSubstr("problems")));
}

TEST(BadInput, InACaseFileNamesTheFileLineAndNearestKey) {
  const std::vector<std::array<std::string, 3>> edits{
      {"order", "oder", "6: scheme.oder: unknown key; did you mean 'order'?"},
      {"boundaries", "boundary", "3: boundary: unknown key; did you mean 'boundaries'?"},
      {"end", "ned", "7: time.ned: unknown key; did you mean 'end'?"},
      {"order: 5", "order: 6", "6: scheme.order: must be 5, 7 or 9, not 6"},
      {"periodic", "wal", "3: boundaries: 'wal' is not a choice; did you mean 'wall'?"},
      {"periodic", "{x_lower: wall, x_upper: periodic}",
       "3: boundaries: x_lower and x_upper must both be periodic"},
      {"periodic", "{stat: {rho: 1, p: 1}}", "3: boundaries.stat: unknown key; did you mean 'state'?"},
      {"periodic", "{state: {rho: 1, p: x}}",
       "3: boundaries: at time 0, the x_lower boundary's p is -0.15625"},
      {"periodic", "{where: x < 0, then: wall}", "3: boundaries.else: this key is required"},
      {"periodic", "{where: x < 0, then: wall, else: periodic}",
       "3: boundaries.else: a side cannot be periodic in part"},
      {"time:", "probes: {far: [2]}\ntime:", "7: probes.far: x = 2 is outside the grid"},
      {"time:", "exact: riemann\ntime:", "7: exact: needs an initial state of the form"},
      {"p: 1", "p: 1, riemann: {}", "4: initial.rho: riemann already gives the state"},
      {"p: 1", "p: 1, deposit: {energy: 1, at: [0, 0], radius: 1}", "4: initial.deposit.at: needs 1 number,"},
      {"[16]", "[-4]", "2: grid.cells.0: must be at least 1"},
      {"[16]", "[16, 16]", "2: grid.lower: needs 2 numbers"},
      {"[16]", "[1/h]", "2: grid.cells.0: 'h' is defined in terms of itself"},
      {"upper: [1]", "upper: [0]", "2: grid.upper: must exceed lower along x"},
      {"u: mach", "u: mcah", "4: initial.u: unknown name 'mcah'; did you mean 'mach'?"},
      {"u: mach", "u: mach, v: 1", "4: initial.v: must be 0, because the grid lacks this axis"},
      {"p: 1", "p: 0.5 - x", "4: initial: the initial p is -0.03125 at x = 0.53125"},
      {"mach: 0.5", "mach: 0.5, t: 1", "1: parameters.t: this name is taken"},
      {"mach: 0.5", "mach: 0.5, gamma: 2", "1: parameters.gamma: this differs from the gas's gamma"},
      {"{mach: 0.5}", "[1]", "1: parameters: expected keys and values"},
      {"time:", "gas: 1.4\ntime:",
       "7: gas: expected keys and values, such as {key: value}; the keys here are gamma"},
      {"time:", "gas: {gamma: gamma}\ntime:", "7: gas.gamma: 'gamma' is defined in terms of itself"},
      {"end: 0.1", "end: 1/0", "7: time.end: '1/0' is not a finite number"}};
  const Scratch folder;
  for (const auto& [from, to, message] : edits) {
    std::string text(valid_case);
    text.replace(text.find(from), from.size(), to);
    expect_refusal("run " + folder.write("case.yaml", text).string(), "case.yaml:" + message);
  }
}

TEST(BadInput, EveryProblemOfAFileIsReportedOnceWithItsLine) {
  const Scratch folder;
  const Outcome outcome("check " +
                        folder
                            .write("case.yaml", R"(grid: {cells: [16.5, 8], lower: [0, 0], upper: [1, 1]}
boundaries: {x: wal, y: periodic}
initial: {rho: 1 +, v: 1, p: one}
scheme:
  order: WENO7
  precision: FP64
  precision: df
tiem: {end: 1}
output: {every_steps: 1e5, field: [p]}
)")
                            .string());
  EXPECT_EQ(outcome.status(), 2);
  for (const char* problem :
       {"there are 7 problems", ":1: grid.cells.0", ":2: boundaries.x", ":3: initial.rho", ":3: initial.p",
        ":7: scheme.precision: this key repeats the one on line 6", ":8: tiem", ":9: output.field"}) {
    EXPECT_THAT(outcome.errors(), HasSubstr(problem));
  }
  const Outcome regions("check " +
                        folder
                            .write("job.yaml",
                                   "observations: {file: absent.csv}\nsites: {cell: [4]}\ncovariance: "
                                   "{variance: -1, range: 0}\nregions: {abov: 1}")
                            .string());
  for (const char* problem : {"there are 5 problems", "absent.csv", "sites.cell", "covariance.variance",
                              "covariance.range", "regions.abov"}) {
    EXPECT_THAT(regions.errors(), HasSubstr(problem));
  }
}

TEST(BadInput, FilesPastTheLimitsAreRefusedUnread) {
  const Scratch folder;
  std::filesystem::resize_file(folder.write("huge.yaml", ""), 60'000'000);
  expect_refusal("run " + (folder / "huge.yaml").string(), "such a file may have 50 MB");
  std::filesystem::resize_file(folder.write("huge.csv", ""), 5'000'000'000);
  expect_refusal("emulate " + folder.write("job.yaml", "train: {file: huge.csv}").string(),
                 "such a file may have 4 GB");
  expect_refusal("run /dev/zero", "a device or a pipe");
}

TEST(BadInput, ProblemsPastTheLimitsAreRefusedBeforeAnyWork) {
  const std::string study = "study cases/blast_study.yaml --set ";
  expect_refusal(study + "study.runs=1e6 --set grid.cells=[512,512]", "TB of host memory");
  expect_refusal(study + "study.runs=5e4 --set grid.cells=[4000,4000]", "this study needs");
  expect_refusal(study + "study.regions.draws=1e9", "at most 100000000 draws");
  expect_refusal("converge cases/wave_3d.yaml --cells 8,4000", "this grid needs");
}

TEST(BadInput, OnTheCommandLine) {
  expect_refusal("rnu cases/entropy_wave.yaml", "did you mean 'run'?");
  expect_refusal("run cases/missing.yaml", "cases/missing.yaml: No such file");
  expect_refusal("run cases/entropy_wave.yaml --set scheme.ordre=7", "did you mean 'order'?");
  expect_refusal("run cases/entropy_wave.yaml --set parameters.mcah=0.1", "did you mean 'mach'?");
  expect_refusal("run cases/isentropic_vortex.yaml --set grid.cells=[1e6,1e6]", "TB of host memory");
  expect_refusal("run cases/shu_osher.yaml --set exact=riemann",
                 "right.rho: 'exact: riemann' needs uniform states");
  expect_refusal("run cases/sod.yaml --set initial.riemann.axis=y", "'y' is not a choice");
  expect_refusal("converge cases/entropy_wave.yaml --cells 16", "two different sizes");
  expect_refusal("converge cases/entropy_wave.yaml --cells 16,32 --field p", "no 'p' here");
  expect_refusal("converge cases/blast_study.yaml --cells 16,32", "needs at least three sizes");
  expect_refusal("study cases/entropy_wave.yaml", "study: this key is required");
}

TEST(BadInput, InTheOtherJobs) {
  const std::string regions = "regions tests/data/reference/regions/synthetic_exp/job.yaml --set ";
  expect_refusal(regions + "regions.confidence=90", "must be at least 0.5 and below 1");
  expect_refusal(regions + "regions.below=3", "job.yaml:5: regions: needs exactly one of above, below");
  expect_refusal(regions + "regions.draws=20", "needs at least 100 draws");
  expect_refusal(regions + "covariance.noise=1", "did you mean 'noise_variance'?");
  expect_refusal(regions + "observations.outputs=[valeu]", "did you mean 'value'?");
  expect_refusal("emulate tests/data/reference/emulator/alc_fixed_2d/job.yaml --set emulator.candidates=10",
                 "must be at least 50");
  expect_refusal(
      "study cases/blast_study.yaml --set 'study.uncertain.energi={uniform: {lower: 1, upper: 2}}'",
      "did you mean 'energy'?");
  expect_refusal("study cases/blast_study.yaml --set study.uncertain.x0.uniform.upper=0",
                 "lower must be less than upper");
}

TEST(BadInput, AskingForAMissingGpu) {
  const Outcome outcome("run cases/entropy_wave.yaml", Device::gpu,
                        {.launcher = "env CUDA_VISIBLE_DEVICES="});
  EXPECT_EQ(outcome.status(), 2);
  EXPECT_THAT(outcome.errors(), HasSubstr("run on the CPU"));
}

TEST(BlowUp, ExitsWithStatus3AndKeepsTheLastGoodState) {
  const Outcome outcome("run cases/entropy_wave.yaml --set time.dt=4*h");
  EXPECT_EQ(outcome.status(), 3);
  EXPECT_THAT(outcome.errors(), AllOf(HasSubstr("blew up in step"), HasSubstr("last_good.h5")));
  EXPECT_GT(std::ranges::min(io::read_hdf5_field(outcome.file("last_good.h5"), "p").values), 0);
  EXPECT_FALSE(outcome.wrote("final.h5"));
}

}  // namespace
}  // namespace brink::testing
