#include "platform/math/parallel_sort.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "platform/math/random.hpp"

namespace brink::testing {
namespace {

TEST(ParallelSort, EqualsTheStandardSortWithTiesAndUnevenRuns) {
  for (const Index count : {0, 1, 65536, 65537, 300'007}) {
    std::vector<double> values(count);
    for (Index n = 0; n < count; ++n) values[n] = std::floor(1000 * Random{.seed = 7}.uniform(n, 0));
    std::vector<double> expected = values;
    std::ranges::sort(expected);
    parallel_sort(values);
    EXPECT_EQ(values, expected) << count;
  }
}

}  // namespace
}  // namespace brink::testing
