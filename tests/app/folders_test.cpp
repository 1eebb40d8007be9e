// Several commands, and several tries of one, in the same folder.
#include <future>
#include <thread>

#include "errors.hpp"
#include "program.hpp"

namespace brink::testing {
namespace {

using ::testing::Not;

constexpr const char* pulse_case = R"(parameters: {s: 2, w: 0.02, limit: 1.5}
grid: {cells: [32, 32], lower: [0, 0], upper: [1, 1]}
boundaries: wall
initial: {rho: 1, p: 1 + s*exp(-((x - 0.4)^2 + (y - 0.5)^2)/w)}
time: {end: 0.1}
output: {fields: [rho, p, peak_p]}
probes: {a: [0.3, 0.3]}
study:
  uncertain: {s: {uniform: {lower: 1, upper: 3}}}
  runs: 10
  validation_runs: 2
  quantity: peak_p
  regions: {above: limit, draws: 200}
)";

class OneFolder : public ::testing::Test {
 protected:
  [[nodiscard]] Outcome pulse(const std::string& command, Launch launch = {}) const {
    if (launch.results.empty()) launch.results = out;
    return Outcome(fmt::format("{} {}", command, case_file.string()), Device::cpu, launch);
  }

  [[nodiscard]] Outcome job(const char* command, const std::string& yaml,
                            const std::string& launcher = {}) const {
    return Outcome(fmt::format("{} {}", command, scratch.write("job.yaml", yaml).string()), Device::cpu,
                   {.launcher = launcher, .results = out});
  }

  /// As a disk may lose a block.
  static void zero_the_end_of(const io::Path& path) {
    io::overwrite_text(path, std::filesystem::file_size(path) - 6000, std::string(4096, '\0'));
  }

  Scratch scratch;
  io::Path out = scratch / "out";
  io::Path case_file = scratch.write("pulse.yaml", pulse_case);
};

TEST_F(OneFolder, ASecondCommandIsRefusedAndAKilledOneLeavesItsProbes) {
  auto first = std::async(std::launch::async, [&] {
    return pulse("run --threads 1 --set time.end=1e6", {.signal = SIGKILL, .after_file = "enough"}).status();
  });
  const auto rows = [&] {
    return exists(out / "probes.csv") ? std::ranges::count(io::read_bytes(out / "probes.csv"), '\n') : 0;
  };
  for (int tries = 0; rows() < 10 && tries < 3000; ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  const Outcome second = pulse("run --set parameters.s=3");
  EXPECT_EQ(second.status(), 2);
  EXPECT_THAT(second.errors(), HasSubstr("another command is writing to"));
  EXPECT_THAT(io::matching_files(out / "*"), ::testing::ElementsAre(out / "history.csv", out / "probes.csv"));
  scratch.write("out/enough", "");
  EXPECT_EQ(first.get(), -1);
  EXPECT_GE(rows(), 10);
  EXPECT_EQ(pulse("run").status(), 0);
}

TEST_F(OneFolder, AStoppedRunRepeatsItsOptionsAndARestartNamesWhatDiffers) {
  const Outcome stopped = pulse("run --set time.end=1e6 --set 'parameters.s=1 + 2'",
                                {.signal = SIGTERM, .after_file = "probes.csv"});
  const std::string errors = stopped.errors();
  EXPECT_THAT(errors,
              HasSubstr(fmt::format("--set time.end=1e6 --set 'parameters.s=1 + 2' -o {}\n", out.string())));
  const std::size_t start = errors.find("--restart");
  const std::string advice = errors.substr(start, errors.size() - 1 - start);
  const std::string briefly =
      fmt::format("run --set time.max_steps={} ", stopped.summary()["steps"].integer() + 1);
  const Outcome advised = pulse(briefly + advice);
  EXPECT_EQ(advised.status(), 0);
  EXPECT_THAT(advised.errors(), Not(HasSubstr("differs")));
  EXPECT_THAT(pulse(briefly + advice + " --set parameters.s=2 --set scheme.order=7").errors(),
              HasSubstr("parameters.s was 3 and is now 2, scheme.order was 5 and is now 7"));
}

TEST_F(OneFolder, ADamagedSnapshotIsRefusedOnAnyNumberOfRanks) {
  ASSERT_EQ(pulse("run").status(), 0);
  zero_the_end_of(out / "final.h5");
  for (const int ranks : {1, 2}) {
    const Outcome outcome =
        pulse("run --restart " + (out / "final.h5").string(), {.launcher = on_ranks(ranks)});
    EXPECT_EQ(outcome.status(), 2);
    EXPECT_THAT(outcome.errors(), HasSubstr("final.h5 is damaged"));
  }
}

TEST_F(OneFolder, AStudyRunsOnlyADamagedMemberAgainAndKeepsItsWarnings) {
  const Tree first = pulse("study").summary();
  EXPECT_THAT(to_json(first["warnings"]), HasSubstr("still rise"));
  const std::vector<double> means = column_of(out / "regions.csv", "mean");
  zero_the_end_of(io::matching_files(out / "members/*/*.h5").front());
  const Tree second = pulse("study", {.launcher = on_ranks(2)}).summary();
  EXPECT_EQ(second["members"]["run"].integer(), 1);
  EXPECT_EQ(second["warnings"], first["warnings"]);
  EXPECT_EQ(column_of(out / "regions.csv", "mean"), means);
  EXPECT_EQ(pulse("study --set parameters.limit=2.2").summary()["members"]["reused"].integer(), 12);
}

TEST_F(OneFolder, NoCommandDeletesAnothersResults) {
  const char* const regions = "observations: {file: out/final.h5, variable: p}\nregions: {above: 1.2}";
  const Tree of_run = pulse("run").summary();
  EXPECT_EQ(job("regions", regions, "prlimit --fsize=2000").status(), 1);
  EXPECT_EQ(read_json(out / "summary.json"), of_run);

  const Outcome found = job("regions", regions);
  EXPECT_THAT(found.errors(), HasSubstr("is now summary-run.json"));
  EXPECT_THAT(found.summary()["command"], "regions");
  EXPECT_EQ(read_json(out / "summary-run.json"), of_run);

  const std::string table = io::read_bytes(out / "regions.csv");
  ASSERT_EQ(pulse("study").status(), 0);
  ASSERT_EQ(pulse("run").status(), 0);
  EXPECT_EQ(io::read_bytes(out / "regions-regions.csv"), table);
  EXPECT_THAT(io::matching_files(out / "summary*"),
              ::testing::UnorderedElementsAre(out / "summary.json", out / "summary-regions.json",
                                              out / "summary-study.json"));
}

TEST_F(OneFolder, EmulatingRunsNamesOneThatIsUnlikeTheRest) {
  const auto run = [&](int s, const char* more = "") {
    return pulse(fmt::format("run --set parameters.s={} {}", s, more),
                 {.results = scratch / fmt::format("run{}", s)})
        .status();
  };
  for (const int s : {1, 2, 3}) ASSERT_EQ(run(s), 0);
  const auto warnings_with = [&](const char* change) {
    EXPECT_EQ(run(4, change), 0);
    return job("emulate",
               "train: {files: run*/final.h5, variable: p, parameters: [s]}\nsites: {at: [{s: 2.5}]}")
        .errors();
  };
  EXPECT_THAT(warnings_with(""), Not(HasSubstr("run4")));
  EXPECT_THAT(warnings_with("--set time.max_steps=3"),
              AllOf(HasSubstr("the time is 0.1 in 3 of the 4"), HasSubstr("run4/final.h5")));
  EXPECT_THAT(warnings_with("--set parameters.w=0.03"),
              AllOf(HasSubstr("parameter w is 0.02"), HasSubstr("run4/final.h5")));
  EXPECT_THAT(warnings_with("--set boundaries=outflow"),
              AllOf(HasSubstr("boundaries is wall"), HasSubstr("run4/final.h5")));
}

}  // namespace
}  // namespace brink::testing
