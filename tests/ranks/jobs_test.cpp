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

}  // namespace
}  // namespace brink::testing
