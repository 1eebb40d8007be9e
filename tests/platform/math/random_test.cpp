#include <gtest/gtest.h>

#include <set>

#include "numbers.hpp"
#include "platform/math/sampling.hpp"

namespace brink::testing {
namespace {

TEST(Random, NormalsFollowTheNormalDistribution) {
  constexpr Index count = 200'000;
  std::vector<double> values = normals(count, 7);
  std::ranges::sort(values);
  double distance = 0;
  for (Index i = 0; i < count; ++i) {
    const double expected = std::erfc(-values[i] / std::numbers::sqrt2) / 2;
    distance = std::max(distance, std::abs(expected - (static_cast<double>(i) + 0.5) / count));
  }
  EXPECT_LT(distance, 1.95 / std::sqrt(count));  // Kolmogorov's 99.9% point
}

TEST(Random, SeedsUsesAndColumnsAreUncorrelated) {
  constexpr Index count = 40'000;
  const std::vector<double> base = Random{.seed = 1}.normal_column(count, 0);
  for (const auto& other :
       {Random{.seed = 2}.normal_column(count, 0), Random{.seed = 1}.normal_column(count, 1),
        Random{.seed = 1, .use = RandomUse::sensor_noise}.normal_column(count, 0)}) {
    EXPECT_NEAR(std::inner_product(base.begin(), base.end(), other.begin(), 0.0) / count, 0,
                4 / std::sqrt(count));
  }
}

TEST(Random, SamplesEachItemEquallyOftenAndNoneTwice) {
  std::vector<int> times(10);
  for (std::uint64_t seed = 0; seed < 5000; ++seed) {
    const std::vector<Index> chosen = sample_without_replacement(10, 3, {.seed = seed});
    ASSERT_EQ(std::set(chosen.begin(), chosen.end()).size(), 3U);
    for (const Index item : chosen) ++times.at(item);
  }
  for (const int count : times) EXPECT_NEAR(count, 1500, 4 * std::sqrt(5000 * 0.3 * 0.7));
}

}  // namespace
}  // namespace brink::testing
