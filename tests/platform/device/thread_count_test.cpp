#include "platform/device/thread_count.hpp"

#include <gtest/gtest.h>
#include <omp.h>

#include <stdexcept>

namespace brink::testing {
namespace {

TEST(ThreadCount, LeavesATakenCoreAloneAndTriesItAgainLater) {
  ThreadCount count;
  count.learn(8, {}, {.seconds = 0.1, .core_seconds = 0.75, .preemptions = 20});
  EXPECT_EQ(count.of(8), 7);
  EXPECT_EQ(count.of(4), 4);
  count.learn(7, {}, {.seconds = 1, .core_seconds = 7});
  EXPECT_EQ(count.of(8), 7);
  count.learn(7, {}, {.seconds = 3, .core_seconds = 21});
  EXPECT_EQ(count.of(8), 8);
}

TEST(ThreadCount, KeepsThreadsThatAreOnlyIdleOrBrieflyDisturbed) {
  ThreadCount count;
  count.learn(8, {}, {.seconds = 1, .core_seconds = 2, .preemptions = 3});
  EXPECT_EQ(count.of(8), 8);
  count.learn(8, {}, {.seconds = 0.002, .core_seconds = 0.004, .preemptions = 3});
  count.learn(8, {}, {.seconds = 0.1, .core_seconds = 0.8, .preemptions = 3});
  EXPECT_EQ(count.of(8), 8);
}

TEST(ThreadCount, GivesTheCallerItsThreadsBackEvenAfterAFailure) {
  const int before = omp_get_max_threads();
  omp_set_num_threads(3);
  ThreadCount count;
  count.learn(3, {}, {.seconds = 0.1, .core_seconds = 0.2, .preemptions = 20});
  int inside = 0;
  const auto fail = [&] {
    inside = omp_get_max_threads();
    throw std::runtime_error("failed");
  };
  EXPECT_THROW(count.run(fail), std::runtime_error);
  EXPECT_EQ(inside, 2);
  EXPECT_EQ(omp_get_max_threads(), 3);
  omp_set_num_threads(before);
}

}  // namespace
}  // namespace brink::testing
