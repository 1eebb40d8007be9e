// Studies in which most members are coarse, on fields whose truth is known.
#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "devices.hpp"
#include "study/analyse/analysis.hpp"
#include "study/analyse/scalars.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(CoarseMembers);

Distribution unit() {
  return {.lower = 0, .upper = 1};
}

/// On 200 and on 100 cells. The value takes a level, a member and a place.
template <class Value>
std::vector<study::Ensemble> two_levels(const StudySettings& settings, const Value& value_at) {
  std::vector levels(2, study::plan_ensemble(settings));
  for (const int level : {0, 1}) {
    study::Ensemble& ensemble = levels[level];
    ensemble.sites.grid.cells[0] = 200 >> level;
    ensemble.solid_sites.assign(settings.runs, std::make_shared<std::vector<bool>>(200));
    for (const Member& member : ensemble.members) {
      if (level == 0 ? member.is_coarse : member.validates) continue;
      for (const double x : ensemble.sites.centres().column(0))
        ensemble.fields[member.number].push_back(value_at(level, member, x));
    }
  }
  return levels;
}

// The fine field passes 0 where x ≤ a, and the coarse one is out by an amount that differs with a choice.
TEST_P(CoarseMembers, GiveTheFineGridsRegionsAndPredictions) {
  const StudySettings settings{
      .uncertain = {{"a", {.lower = 0.2, .upper = 0.8}},
                    {"kind", {.kind = Distribution::Kind::choice, .values = {0, 1}}}},
      .runs = 40,
      .validation_runs = 16,
      .regions = {.threshold = 0, .draws = 4000},
      .predict = {.names = {"a", "kind"}, .values = {0.5, 1}},
      .grid_error = false,
      .fine_runs = 6};
  const StudyResult result = study::analyse(
      two_levels(settings,
                 [](int level, const Member& member, double x) {
                   return member.parameters[0] - x + level * (member.parameters[1] == 0 ? 0.3 * x : -0.2);
                 }),
      settings, execution());
  EXPECT_NEAR(static_cast<double>(std::ranges::count(result.regions.inner, true)), 0.26 * 200, 2);
  EXPECT_NEAR(static_cast<double>(std::ranges::count(result.regions.outer, true)), 0.74 * 200, 2);
  EXPECT_LT(result.validation.rmse, 1e-3);
  EXPECT_NEAR(result.predictions[0].mean[150], 0.5 - 150.5 / 200, 1e-3);
  EXPECT_GT(result.sensitivities[0].first, 0.95);
}

// Only the fine grid has ripples, which differ at random from run to run, and an alley that the other closes.
TEST_P(CoarseMembers, LeaveWhatTheyMissToTheDraws) {
  constexpr int seeds = 12;
  double inner = 0;
  double outer = 0;
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    const StudySettings settings{.uncertain = {{"a", unit()}, {"b", unit()}},
                                 .runs = 40,
                                 .validation_runs = 256,
                                 .seed = seed,
                                 .regions = {.threshold = 0, .draws = 2000, .seed = seed},
                                 .grid_error = false,
                                 .fine_runs = 8};
    const StudyResult result = study::analyse(
        two_levels(settings,
                   [&](int level, const Member& member, double x) {
                     const double smooth = 0.4 + 0.1 * (member.parameters[0] + member.parameters[1]) - x;
                     if (level == 1) return std::abs(x - 0.6) < 0.03 ? NAN : smooth - 0.1;
                     const auto ripple = static_cast<Index>(25 * x);
                     return smooth + 0.04 * Random{.seed = seed}.normal_column(25, member.number)[ripple];
                   }),
        settings, execution());
    inner += result.validation.inner.share / seeds;
    outer += result.validation.outer.share / seeds;
  }
  for (const double share : {inner, outer})
    EXPECT_THAT(share, ::testing::AllOf(::testing::Ge(0.87), ::testing::Le(0.96)));
}

// The fine value is 10 + 10a, and the coarse one falls short of it by 20 to 30%.
TEST(CoarseScalars, HaveRangesThatHoldTheFineGridsFigures) {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const StudySettings settings{.uncertain = {{"a", unit()}},
                                 .runs = 32,
                                 .validation_runs = 8,
                                 .seed = seed,
                                 .grid_error = false,
                                 .fine_runs = 8};
    const study::Ensemble ensemble = study::plan_ensemble(settings);
    study::ScalarQuestion question{.limit = RegionSettings{.threshold = 19}};
    for (const Member& member : ensemble.members) {
      const double a = member.parameters[0];
      question.values.own.push_back(member.is_coarse ? NAN : 10 + 10 * a);
      question.values.coarse.push_back(member.validates ? NAN : (10 + 10 * a) * (0.8 - 0.1 * a));
    }
    const study::ScalarDistribution found = study::distribution_of(question, ensemble, settings, on_cpu);
    EXPECT_NEAR(found.mean, 15, 0.3);
    for (std::size_t n = 0; n < found.quantiles.size(); ++n) {
      EXPECT_LT(found.quantiles[n].low, 10 + 10 * study::scalar_probabilities[n]);
      EXPECT_GT(found.quantiles[n].high, 10 + 10 * study::scalar_probabilities[n]);
    }
    EXPECT_LT(found.chance.low, 0.1);
    EXPECT_GT(found.chance.high, 0.1);
  }
}

TEST(ValidationRuns, AreALatinHypercubeThatGrows) {
  const study::ParameterSpace space({.uncertain = {{"a", unit()}, {"b", unit()}, {"c", unit()}}});
  double products = 0;
  for (std::uint64_t seed = 1; seed <= 50; ++seed) {
    const Table points = space.stratified_sample(32, seed);
    for (const Index count : {4, 8, 32}) {
      for (Index d = 0; d < 3; ++d) {
        std::set<Index> strata;
        for (Index row = 0; row < count; ++row)
          strata.insert(static_cast<Index>(points.at(row, d) * static_cast<double>(count)));
        EXPECT_EQ(std::ssize(strata), count);
      }
    }
    EXPECT_TRUE(
        std::ranges::equal(space.stratified_sample(11, seed).values, std::span(points.values).first(33)));
    for (Index row = 0; row < 32; ++row)
      products += 12 * (points.at(row, 0) - 0.5) * (points.at(row, 1) - 0.5);
  }
  EXPECT_NEAR(products / 1600, 0, 3 / std::sqrt(1600));  // the columns' correlation
}

}  // namespace
}  // namespace brink::testing
