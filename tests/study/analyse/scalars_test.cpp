#include "study/analyse/scalars.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <complex>
#include <functional>
#include <numbers>

#include "errors.hpp"

namespace brink::testing {
namespace {

using Response = std::function<double(std::span<const double>)>;

StudySettings of_unit_inputs(int count, std::uint64_t seed = 1, Index runs = 128) {
  StudySettings settings{.runs = runs, .seed = seed};
  for (int d = 0; d < count; ++d)
    settings.uncertain.push_back({std::string(1, static_cast<char>('a' + d)), {.lower = 0, .upper = 1}});
  return settings;
}

study::ScalarDistribution scalar_of(const Response& response, const StudySettings& settings, double limit = 0,
                                    const Response& coarse = {}) {
  const study::Ensemble ensemble = study::plan_ensemble(settings);
  study::ScalarQuestion question{.limit = RegionSettings{.threshold = limit}};
  for (const Member& member : ensemble.members) {
    question.values.own.push_back(response(member.parameters));
    if (coarse && !member.validates) question.values.coarse.push_back(coarse(member.parameters));
  }
  return study::distribution_of(question, ensemble, settings, {});
}

bool holds(const study::Estimate& estimate, double truth) {
  return estimate.low <= truth && truth <= estimate.high;
}

/// A standard normal that changes with every bit of the inputs.
double noise_at(std::span<const double> x) {
  return Random{.seed = std::bit_cast<std::uint64_t>(x[0])}.normal_column(1, 0).front();
}

// The variances are Ishigami and Homma's.
TEST(Scalars, HaveIndicesWithinTheirErrors) {
  using std::numbers::pi;
  const auto ishigami = [](std::span<const double> x) {
    return -std::sin(2 * pi * x[0]) * (1 + 0.1 * std::pow(pi * (2 * x[2] - 1), 4)) +
           7 * square(std::sin(2 * pi * x[1]));
  };
  const double of_a = square(1 + 0.02 * std::pow(pi, 4)) / 2;
  const double of_b = 49.0 / 8;
  const double of_a_with_c = 0.01 * std::pow(pi, 8) * (1.0 / 18 - 1.0 / 50);
  const double variance = of_a + of_b + of_a_with_c;
  const std::array firsts{of_a, of_b, 0.0};
  const std::array totals{of_a + of_a_with_c, of_b, of_a_with_c};
  for (const Index runs : {128, 400}) {
    const std::vector<Sensitivity> found =
        scalar_of(ishigami, of_unit_inputs(3, 11, runs)).attribution.indices;
    for (int d = 0; d < 3; ++d) {
      EXPECT_NEAR(found[d].first, firsts[d] / variance, found[d].first_error);
      EXPECT_NEAR(found[d].total, totals[d] / variance, found[d].total_error);
      EXPECT_LT(found[d].total_error, runs == 400 ? 0.06 : 0.3);
    }
  }
}

TEST(Scalars, WithholdWhatTheRunsCannotSupportAndSayWhy) {
  const auto robot_arm = [](std::span<const double> x) {
    std::complex<double> hand;
    double angle = 0;
    for (int link = 0; link < 4; ++link)
      hand += std::polar(x[4 + link], angle += 2 * std::numbers::pi * x[link]);
    return std::abs(hand);
  };
  const study::ScalarDistribution arm = scalar_of(robot_arm, of_unit_inputs(8, 2));
  EXPECT_THAT(arm.attribution.note, HasSubstr("More runs would help"));
  EXPECT_LT(arm.explained, 0.7);

  const study::ScalarDistribution noise = scalar_of(noise_at, of_unit_inputs(2));
  EXPECT_TRUE(noise.attribution.is_unrelated) << noise.attribution.note;
  EXPECT_TRUE(holds(noise.chance, 0.5));
  EXPECT_THAT(scalar_of([](auto x) { return 3 * x[1] + noise_at(x); }, of_unit_inputs(2)).attribution.note,
              HasSubstr("as they would with noise"));
  EXPECT_THAT(scalar_of([](auto x) { return x[0] > 0.985 ? 1.0 : 0.0; }, of_unit_inputs(2)).attribution.note,
              HasSubstr("too rarely"));
  EXPECT_EQ(scalar_of([](auto /*x*/) { return 0.1; }, of_unit_inputs(2)).attribution.note, "does not vary");
}

TEST(Scalars, StayWithTheMembersAcrossAJump) {
  const auto gate = [](std::span<const double> x) { return x[1] < 0.3 ? 3e4 * (1 + x[0] / 4) : 0; };
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    const study::ScalarDistribution found =
        scalar_of(gate, of_unit_inputs(2, seed, seed % 2 == 0 ? 30 : 128), 100);
    EXPECT_FALSE(found.is_emulated);
    EXPECT_EQ(found.quantiles[0].value, 0);
    EXPECT_GE(found.quantiles[0].low, 0);
    EXPECT_EQ(found.quantiles[2].value, 0);
    EXPECT_THAT(found.quantiles[4].value, AllOf(::testing::Ge(3e4), ::testing::Le(3.75e4)));
    EXPECT_NEAR(found.chance.value, 0.3, 0.07);
    EXPECT_TRUE(holds(found.chance, 0.3)) << seed << ": " << found.chance.low << " to " << found.chance.high;
  }
}

TEST(Scalars, HaveRangesThatHoldWithTheLimitOnAPlateau) {
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    const auto capped = [](std::span<const double> x) { return std::min(x[0] + x[1], 1.3); };
    EXPECT_TRUE(holds(scalar_of(capped, of_unit_inputs(2, seed), 1.3).chance, square(0.7) / 2)) << seed;
  }
}

TEST(Scalars, FindRipplesThatAreShorterThanTheFirstGuess) {
  const study::ScalarDistribution found =
      scalar_of([](auto x) { return std::sin(15 * x[0]) * std::sin(15 * x[1]); }, of_unit_inputs(2));
  EXPECT_GT(found.explained, 0.9);
}

// The cube is lognormal too, and has half of the variance.
TEST(Scalars, AllowForTheVarianceInAHeavyTail) {
  const double of_cube = std::exp(square(1.8)) * std::expm1(square(1.8));
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    const study::Attribution found =
        scalar_of([](auto x) { return x[0] * x[0] * x[0] + x[1]; },
                  {.uncertain = {{"a", {.kind = Distribution::Kind::lognormal, .centre = 1, .spread = 0.6}},
                                 {"b", {.kind = Distribution::Kind::normal, .spread = std::sqrt(of_cube)}}},
                   .seed = seed})
            .attribution;
    EXPECT_TRUE(!found.note.empty() || std::abs(found.indices[1].total - 0.5) < found.indices[1].total_error)
        << seed;
  }
}

TEST(Scalars, AllowForFailedRunsByTheirChance) {
  StudySettings settings = of_unit_inputs(1);
  settings.uncertain.push_back(
      {"k", {.kind = Distribution::Kind::choice, .values = {0, 1, 2}, .weights = {90, 5, 5}}});
  study::Ensemble ensemble = study::plan_ensemble(settings);
  study::ScalarQuestion question{.limit = RegionSettings{.threshold = 5}};
  for (Member& member : ensemble.members) {
    if (member.parameters[1] == 0 && member.parameters[0] > 0.5) member.failure = "it was lost";
    question.values.own.push_back(member.failure.empty() ? member.parameters[0] : NAN);
  }
  const study::ScalarDistribution found = study::distribution_of(question, ensemble, settings, {});
  EXPECT_THAT(found.chance.high, AllOf(::testing::Gt(0.45), ::testing::Lt(0.6)));
  EXPECT_EQ(found.quantiles[4].high, HUGE_VAL);
}

TEST(Scalars, DoNotPassALimitThatOnlyAnEmulatorsRipplesReach) {
  StudySettings settings = of_unit_inputs(1);
  settings.uncertain.push_back({"b", {.kind = Distribution::Kind::normal}});
  const auto steps = [](std::span<const double> x) {
    return std::array{3, 5, 4}[static_cast<int>(3 * x[0])] + x[1] / 10;
  };
  const study::Estimate chance = scalar_of(steps, settings, 5.5).chance;
  EXPECT_LT(chance.value, 1e-6);
  EXPECT_TRUE(holds(chance, 1e-7));
}

TEST(Scalars, AreExactOnEitherSideOfAChoiceHoweverRare) {
  StudySettings settings = of_unit_inputs(1, 1, 30);
  settings.uncertain.push_back(
      {"k", {.kind = Distribution::Kind::choice, .values = {3, 5, 4}, .weights = {9000, 1, 999}}});
  const study::ScalarDistribution found = scalar_of([](auto x) { return x[1] + x[0] / 10; }, settings, 5.05);
  EXPECT_TRUE(found.is_emulated);
  EXPECT_NEAR(found.chance.value, 0.5e-4, 1e-6);
  EXPECT_NEAR(found.quantiles[4].value, 4.05, 1e-3);
}

TEST(Scalars, AreKnownWhereTheRunsHaveEverySample) {
  const study::ScalarDistribution found =
      scalar_of([](auto x) { return x[0] == 2 ? 5.0 : 0.0; },
                {.uncertain = {{"a", {.kind = Distribution::Kind::samples, .values = {1, 2, 2, 7, 9}}}}}, 1);
  EXPECT_EQ(found.attribution.note, "");
  EXPECT_NEAR(found.chance.value, 0.4, 1e-3);
}

// With ranks correlated by 0.8, the values are by 2 sin(0.8π/6), so a + b has twice 1 plus that as its
// variance.
TEST(Scalars, GiveCorrelatedInputsOneIndex) {
  const Distribution standard{.kind = Distribution::Kind::normal};
  const study::ScalarDistribution found = scalar_of(
      [](auto x) { return x[0] + x[1] + x[2]; },
      {.uncertain = {{"a", standard}, {"c", standard}, {"b", standard}}, .correlations = {{"a", "b", 0.8}}},
      3);
  const double of_both = 2 + 4 * std::sin(0.8 * std::numbers::pi / 6);
  ASSERT_EQ(found.attribution.indices.size(), 2);
  EXPECT_EQ(found.attribution.indices[0].inputs, "a+b");
  EXPECT_NEAR(found.attribution.indices[0].first, of_both / (of_both + 1), 0.01);
  EXPECT_NEAR(found.chance.value, std::erfc(3 / std::sqrt(2 * (of_both + 1))) / 2, 0.002);
}

// The grid misses a tenth of b's effect, and the coarser one a fifth.
TEST(Scalars, HaveRangesThatReachTheConvergedFigures) {
  const auto with_share = [](double share) { return [share](auto x) { return 1 + x[0] + share * x[1]; }; };
  const study::ScalarDistribution found = scalar_of(with_share(0.9), of_unit_inputs(2), 2.5, with_share(0.8));
  EXPECT_TRUE(holds(found.chance, 0.125));
  EXPECT_TRUE(holds(found.quantiles[2], 2));
  EXPECT_NEAR(found.attribution.indices[1].total, 0.5, found.attribution.indices[1].total_error);

  const study::ScalarDistribution alone = scalar_of(with_share(0.9), of_unit_inputs(2), 2.5);
  EXPECT_FALSE(holds(alone.chance, 0.125));
  EXPECT_LT(std::abs(found.chance.value - 0.125), std::abs(alone.chance.value - 0.125));
  EXPECT_GT(std::abs(alone.attribution.indices[1].total - 0.5), alone.attribution.indices[1].total_error);
}

// From SciPy's binomtest(k, n).proportion_ci(method="wilsoncc").
TEST(Chances, HaveWilsonsInterval) {
  const study::Estimate some = study::chance_from(81.0 / 263, 263);
  EXPECT_NEAR(some.low, 0.2535, 1e-4);
  EXPECT_NEAR(some.high, 0.3682, 1e-4);
  EXPECT_EQ(study::chance_from(0, 20).low, 0);
  EXPECT_NEAR(study::chance_from(0, 20).high, 0.2005, 1e-4);
}

}  // namespace
}  // namespace brink::testing
