#include "study/inputs/parameter_space.hpp"

#include <gtest/gtest.h>

#include <set>

#include "numbers.hpp"

namespace brink::testing {
namespace {

using Kind = Distribution::Kind;

study::ParameterSpace space() {
  return study::ParameterSpace(
      {.uncertain = {{.name = "a", .distribution = {.lower = 2, .upper = 4}},
                     {.name = "b", .distribution = {.kind = Kind::normal, .centre = 5, .spread = 2}},
                     {.name = "c", .distribution = {.kind = Kind::lognormal, .centre = 30, .spread = 0.2}},
                     {.name = "d", .distribution = {.kind = Kind::normal, .lower = 0}}}});
}

Table parameters_of(const Table& points) {
  Table parameters{.names = points.names};
  for (Index i = 0; i < points.rows(); ++i)
    std::ranges::copy(space().parameters_at(points.row(i)), std::back_inserter(parameters.values));
  return parameters;
}

TEST(ParameterSpace, SamplesHaveTheirDistributionsMoments) {
  constexpr Index count = 20'000;
  const Table sample = parameters_of(space().sample(count, {.seed = 1}));
  const double lognormal_mean = 30 * std::exp(0.02);
  const std::array means{3.0, 5.0, lognormal_mean, std::sqrt(2 / std::numbers::pi)};
  const std::array sds{2 / std::sqrt(12), 2.0, lognormal_mean * std::sqrt(std::expm1(0.04)),
                       std::sqrt(1 - 2 / std::numbers::pi)};
  for (int d = 0; d < 4; ++d) {
    double sum = 0;
    double squares = 0;
    for (const double value : sample.column(d)) {
      sum += value;
      squares += square(value - means[d]);
    }
    EXPECT_NEAR(sum / count, means[d], 4 * sds[d] / std::sqrt(count));
    EXPECT_NEAR(std::sqrt(squares / count), sds[d], 0.03 * sds[d]);
  }
}

TEST(ParameterSpace, TheDesignIsStratifiedAndReachesTheTails) {
  const Table design = parameters_of(space().design(128, 1));
  std::set<int> strata;
  for (const double value : design.column(0)) strata.insert(static_cast<int>((value - 2) * 64));
  EXPECT_EQ(strata.size(), 128U);
  EXPECT_LT(std::ranges::min(design.column(1)), 5 - 3 * 2);
  EXPECT_GT(std::ranges::max(design.column(2)), 30 * std::exp(3 * 0.2));
  EXPECT_GE(std::ranges::min(design.column(3)), 0);
}

TEST(ParameterSpace, ALongerDesignExtendsAShorterOne) {
  EXPECT_EQ(largest_difference(std::span<const double>(space().design(50, 1).values).first(80),
                               space().design(20, 1).values),
            0);
  EXPECT_NE(space().design(20, 2).values, space().design(20, 1).values);
}

}  // namespace
}  // namespace brink::testing
