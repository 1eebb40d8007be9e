// What holds for a job of any kind.
#include <omp.h>

#include <csignal>

#include "devices.hpp"
#include "errors.hpp"
#include "io/config/document.hpp"
#include "jobs.hpp"
#include "observers.hpp"
#include "scratch.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(AnyJob);

TEST(JobSources, AFileItsTextAndItsSettingsAsATreeGiveOneResult) {
  const Scratch folder;
  const JobResult from_file = Job::from_file(folder.write("wave.yaml", wave_case)).run();
  std::string as_windows_saves_it = "\xEF\xBB\xBF";
  for (const char c : std::string(wave_case)) as_windows_saves_it += c == '\n' ? "\r\n" : std::string(1, c);
  for (const Job& job :
       {Job::from_text(as_windows_saves_it), Job::from_tree(from_file.summary["settings"])}) {
    const JobResult result = job.run();
    Tree expected = untimed(from_file.summary);
    expected["inputs"] = Tree::list();
    EXPECT_EQ(untimed(result.summary), expected);
    EXPECT_EQ(result.fields.at("energy").values, from_file.fields.at("energy").values);
  }
}

/// Returns the key path of a value that the settings lack, if there is one.
std::string lost_from(const Tree& settings, const io::YamlNode& written) {  // NOLINT(misc-no-recursion)
  for (Index n = 0; n < std::ssize(written.children); ++n) {
    const io::YamlNode& child = written.children[n];
    const bool is_map = written.kind == io::YamlNode::Kind::map;
    std::string key = is_map ? child.key : std::to_string(n);
    if (is_map ? !settings.contains(key) : n >= settings.size()) return key;
    const Tree& resolved = is_map ? settings[key] : settings[n];
    if (resolved.is_null()) return key;
    if (const std::string lost = lost_from(resolved, child); !lost.empty())
      return fmt::format("{}.{}", key, lost);
  }
  return {};
}

TEST(ResolvedSettings, OfEveryShippedCaseLoseNothingAndResolveToThemselves) {
  for (const io::Path& path : io::matching_files("cases/*.yaml")) {
    if (path.stem() == "vortex_regions") continue;  // its data are another case's results
    Job job = Job::from_file(path);
    const io::YamlNode written = io::Document::load(path).root;
    if (path.stem().string().starts_with("site")) job.set("grid.cells=[32,32,8]");
    const Tree settings = job.check().summary["settings"];
    EXPECT_EQ(lost_from(settings, written), "") << path;
    EXPECT_EQ(Job::from_tree(settings).check().summary["settings"], settings) << path;
  }
}

TEST(JobSources, ATreesNumbersKeepEveryBit) {
  Tree settings = wave_job().check().summary["settings"];
  for (const double value : {0.1 + 0.2, 5e-324, -1.7976931348623157e308, 1e22}) {
    settings["parameters"]["spare"] = value;
    EXPECT_EQ(Job::from_tree(settings).check().summary["settings"]["parameters"]["spare"].number(), value);
  }
}

TEST(JobSources, AreNamedInMessages) {
  EXPECT_THAT(error_of([] { return Job::from_text("\nschem: {}", "mine.yaml").run(); }),
              HasSubstr("mine.yaml:2: schem: unknown key; did you mean 'scheme'?"));
  Tree settings = wave_job().check().summary["settings"];
  settings["time"]["end"] = NAN;
  EXPECT_EQ(error_of([&] { return Job::from_tree(settings).run(); }),
            "job: time.end: 'nan' is not a finite number");
  EXPECT_EQ(error_of([] { return wave_job().set("time.end=-1").run(); }),
            "job (--set): time.end: must be zero or more, not -1");
  EXPECT_EQ(error_of([] { return Job::from_tree(Tree::list()); }), "job: a job is a map of settings");
}

TEST(JobSources, HaveTheLimitsOfAFile) {
  EXPECT_THAT(error_of([] { return Job::from_text(std::string(60'000'000, '#')); }),
              HasSubstr("may have 50 MB"));
  Tree deep = 1;
  for (int level = 0; level < 40; ++level) deep = {{"a", deep}};
  EXPECT_THAT(error_of([&] { return Job::from_tree(deep); }), HasSubstr("nested too deeply"));
  EXPECT_THAT(error_of([] { return Job::from_tree({{"a", std::vector<int>(2'000'000)}}); }),
              HasSubstr("over 2000000 values"));
}

TEST(JobCopies, AreIndependent) {
  const Job original = wave_job();
  EXPECT_EQ(Job(original).set("time.max_steps=3").run().summary["steps"], 3);
  EXPECT_EQ(original.run().summary["steps"], 20);
}

TEST(CallOptions, OutOfRangeAreRefused) {
  EXPECT_THAT(error_of([] { return wave_job().run({.threads = -1}); }),
              HasSubstr("threads must be from 0 to 4096"));
  EXPECT_THAT(error_of([] { return wave_job().converge({}, {.cells = {0, 8}}); }),
              HasSubstr("cannot have 0 cells"));
  EXPECT_THAT(error_of([] { return wave_job().converge({}, {.cells = {8, 16}, .orders = {6}}); }),
              HasSubstr("5, 7 or 9"));
  EXPECT_THAT(error_of([] { return Job::from_text(small_experiment).coverage({}, {.tolerances = {2}}); }),
              HasSubstr("a tolerance must be from"));
  EXPECT_THAT(error_of([] { return benchmark({}, {.name = "wneo"}); }), HasSubstr("did you mean 'weno'"));
}

TEST_P(AnyJob, LeavesTheProcessAsItFoundIt) {
  const Scratch folder;
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder / "");
  const int threads = omp_get_max_threads();
  const JobOptions options{.device = device(), .threads = threads + 1};
  ::testing::internal::CaptureStdout();
  ::testing::internal::CaptureStderr();
  std::vector<std::string> commands{
      wave_job().set("scheme.precision=fp32").run(options).summary["command"].text(),
      wave_job().check(options).summary["command"].text(),
      benchmark(options, {.name = "weno", .quick = true}).summary["command"].text()};
  for (const SmallJob& job : small_jobs()) commands.push_back(job.call(options).summary["command"].text());
  EXPECT_EQ(::testing::internal::GetCapturedStdout() + ::testing::internal::GetCapturedStderr(), "");
  std::filesystem::current_path(before);

  EXPECT_THAT(commands, ::testing::ElementsAre("run", "check", "bench", "converge", "emulate", "regions",
                                               "coverage", "study"));
  EXPECT_TRUE(std::filesystem::is_empty(folder / ""));
  EXPECT_EQ(omp_get_max_threads(), threads);
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    EXPECT_TRUE(action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) << signal;
  }
}

TEST_P(AnyJob, IsCancelledInEachOfItsTasks) {
  for (const SmallJob& job : small_jobs()) {
    for (const std::string& task : job.tasks) {
      StopsAt observer(task);
      EXPECT_EQ(error_of<Cancelled>([&] { return job.call({.device = device(), .observer = &observer}); }),
                "the job was cancelled")
          << task;
    }
  }
}

TEST(JobWarnings, ReachTheObserverAndTheResultOnce) {
  StopsAt observer;
  const JobResult result =
      wave_job().converge({.observer = &observer}, {.cells = {8, 16}, .precisions = {"fp32"}});
  EXPECT_THAT(result.warnings, ::testing::ElementsAre(HasSubstr("loses the design order")));
  EXPECT_EQ(observer.warnings, result.warnings);
  EXPECT_EQ(result.summary["warnings"], Tree(result.warnings));
}

TEST(JobArrays, AreLeftOutOnRequest) {
  for (const SmallJob& job : small_jobs()) {
    const JobResult light = job.call({.keep_arrays = false});
    EXPECT_TRUE(light.fields.empty() && light.tables.empty()) << job.command;
    EXPECT_EQ(untimed(light.summary), untimed(job.call({}).summary));
  }
}

TEST(AnObserversException, ReachesTheCallerAsItIs) {
  Throws observer;
  for (const SmallJob& job : small_jobs())
    EXPECT_THROW(job.call({.observer = &observer}), Throws::Own) << job.command;
  EXPECT_THROW(wave_job().set("time.end", 1e9).run({.observer = &observer}), Throws::Own);
}

TEST(ARequestToStop, CountsEvenIfItIsMadeOnlyOnce) {
  struct AsksOnce final : Observer {
    int asked = 0;
    bool should_stop() override { return ++asked == 3; }
  } observer;
  EXPECT_EQ(wave_job().set("time.end", 100).run({.observer = &observer}).summary["interrupted"], true);
}

TEST(Benchmarks, HandOverEachPartAsItIsMeasured) {
  std::vector<Tree> parts;
  const JobResult whole =
      benchmark({}, {.name = "weno", .quick = true, .on_part = [&](const JobResult& part) {
                       parts.push_back(part.summary["weno"]);
                     }});
  EXPECT_THAT(parts, ::testing::ElementsAre(whole.summary["weno"]));
}

TEST(Communicators, AreRefusedWithoutMpi) {
  EXPECT_THAT(error_of([] { return Communicator::from_handle(0); }), HasSubstr("call MPI_Init first"));
}

}  // namespace
}  // namespace brink::testing
