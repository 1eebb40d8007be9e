#include "jobs.hpp"

#include "devices.hpp"
#include "errors.hpp"
#include "observers.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(JobsOnRanks);

TEST_P(JobsOnRanks, GiveEachRankItsBlockOfARun) {
  const JobResult alone = wave_job().run({.device = device()});
  const JobResult shared = wave_job().run({.device = device(), .ranks = Communicator::world()});
  EXPECT_LT(shared.fields.at("rho").block.size(), 32);
  EXPECT_EQ(Communicator::world().concatenate(shared.fields.at("rho").values), alone.fields.at("rho").values);
  EXPECT_EQ(shared.tables.at("probes").at("middle_p").numbers,
            alone.tables.at("probes").at("middle_p").numbers);
}

TEST_P(JobsOnRanks, GiveEachRankAllOfAnyOtherResult) {
  for (const SmallJob& job : small_jobs()) {
    const JobResult alone = job.call({.device = device(), .threads = 1});
    const JobResult shared = job.call({.device = device(), .threads = 1, .ranks = Communicator::world()});
    EXPECT_EQ(shared.summary.keys(), alone.summary.keys());
    for (const auto& [table, columns] : alone.tables) {
      for (const auto& [name, column] : columns) {
        EXPECT_THAT(shared.tables.at(table).at(name).numbers,
                    ::testing::Pointwise(::testing::NanSensitiveDoubleNear(1e-8), column.numbers))
            << table << ' ' << name;
      }
    }
  }
}

TEST_P(JobsOnRanks, StopTogetherWhenOneRankAsks) {
  const Communicator ranks = Communicator::world();
  for (const SmallJob& job : small_jobs()) {
    for (const std::string& task : job.tasks) {
      // Only the root fits a covariance.
      const bool asks = ranks.rank() == (task == "fitting" ? 0 : ranks.size() - 1);
      StopsAt observer(asks ? task : "");
      EXPECT_THROW(job.call({.device = device(), .ranks = ranks, .observer = &observer}), Cancelled) << task;
    }
  }
  StopsAt observer(ranks.is_root() ? "" : "solving");
  const JobResult stopped =
      wave_job().set("time.end=1e9").run({.device = device(), .ranks = ranks, .observer = &observer});
  EXPECT_EQ(stopped.summary["interrupted"], true);
}

TEST_P(JobsOnRanks, ShareTheReplicatesOfARealFieldAndTheSitesOfAnExactGp) {
  const JobOptions alone{.device = device(), .threads = 1};
  const JobOptions shared{.device = device(), .threads = 1, .ranks = Communicator::world()};
  const Job field = Job::from_file("tests/data/statistics/regions/shock.yaml")
                        .set("observations.sample=60")
                        .set("observations.replicates=4");
  EXPECT_EQ(field.coverage(shared).summary["coverage"], field.coverage(alone).summary["coverage"]);
  const Job wing = Job::from_file("tests/data/statistics/emulate/wing.yaml");
  EXPECT_EQ(wing.emulate(shared).tables.at("predictions").at("weight_upper").numbers,
            wing.emulate(alone).tables.at("predictions").at("weight_upper").numbers);
}

TEST(AnObserverThatThrowsOnOneRank, EndsTheJobOnAll) {
  const Communicator ranks = Communicator::world();
  Throws observer;
  const JobOptions options{
      .device = Device::cpu, .ranks = ranks, .observer = ranks.is_root() ? &observer : nullptr};
  const auto expect_all_to_throw = [&](const auto& call) {
    if (ranks.is_root()) {
      EXPECT_THROW(call(), Throws::Own);
    } else {
      EXPECT_THROW(call(), std::runtime_error);
    }
  };
  for (const SmallJob& job : small_jobs()) expect_all_to_throw([&] { return job.call(options); });
  expect_all_to_throw([&] { return wave_job().set("time.end", 1e9).run(options); });
  expect_all_to_throw([&] { return wave_job().set("scheme.precision", "fp32").run(options); });
}

TEST(WholeFields, AreEmulatedOnTheRootForAllRanks) {
  Job job = Job::from_text(
      "train: {files: run_*, variable: rho, parameters: [a]}\nsites: {at: [{a: 0.2}, {a: 9}]}");
  for (const double a : {0.1, 0.15, 0.25, 0.3})
    job.attach("run_" + std::to_string(a), wave_job().set("parameters.amplitude", a).run().fields,
               {{"a", a}});
  const JobResult alone = job.emulate({.threads = 1});
  const JobResult shared = job.emulate({.threads = 1, .ranks = Communicator::world()});
  EXPECT_EQ(shared.tables.at("predictions").at("rho_upper").numbers,
            alone.tables.at("predictions").at("rho_upper").numbers);
  EXPECT_EQ(shared.warnings.size(), 1U);
  for (const char* key : {"runs", "nugget", "input_scales", "interval_factors", "warnings", "settings"})
    EXPECT_EQ(shared.summary[key], alone.summary[key]);
}

}  // namespace
}  // namespace brink::testing
