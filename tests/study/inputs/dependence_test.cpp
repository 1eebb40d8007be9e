// Choices, samples and correlations.
#include <gtest/gtest.h>

#include <map>
#include <numeric>

#include "errors.hpp"
#include "study/ensemble.hpp"
#include "study/inputs/member_weights.hpp"
#include "study/inputs/table_checks.hpp"

namespace brink::testing {
namespace {

using enum Distribution::Kind;
using study::ParameterSpace;

Table values_at(const ParameterSpace& space, const Table& points) {
  Table values{.names = points.names};
  for (Index i = 0; i < points.rows(); ++i)
    std::ranges::copy(space.parameters_at(points.row(i)), std::back_inserter(values.values));
  return values;
}

/// By the formula for ranks without ties.
double spearman(const std::vector<double>& a, const std::vector<double>& b) {
  double sum = 0;
  for (std::size_t n = 0; n < a.size(); ++n) {
    const auto rank = [&](const std::vector<double>& all) {
      return static_cast<double>(std::ranges::count_if(all, [&](double value) { return value < all[n]; }));
    };
    sum += square(rank(a) - rank(b));
  }
  const auto count = static_cast<double>(a.size());
  return 1 - 6 * sum / (count * (count * count - 1));
}

StudySettings with_a_rare_choice() {
  return {.uncertain = {{"a", {.lower = 0, .upper = 1}},
                        {"place", {.kind = choice, .values = {7, 2, 4}, .weights = {900, 99, 1}}},
                        {"open", {.kind = choice, .values = {0, 1}}}}};
}

TEST(Choices, AreDrawnByWeightAndAllGetRuns) {
  const ParameterSpace space(with_a_rare_choice());
  const std::vector<double> drawn = values_at(space, space.sample(100'000, {.seed = 3})).column(1);
  EXPECT_NEAR(static_cast<double>(std::ranges::count(drawn, 2.0)), 9900, 380);  // four standard errors
  EXPECT_NEAR(static_cast<double>(std::ranges::count(drawn, 4.0)), 100, 40);

  const Table design = values_at(space, space.design(128, 1));
  std::map<std::pair<double, double>, int> runs;
  for (Index i = 0; i < design.rows(); ++i) ++runs[{design.at(i, 1), design.at(i, 2)}];
  ASSERT_EQ(runs.size(), 6);
  EXPECT_EQ((runs[{4, 1}]), 10);
  EXPECT_GT((runs[{7, 0}]), 30);
  EXPECT_TRUE(
      std::ranges::equal(std::span(design.values).first(270), values_at(space, space.design(90, 1)).values));
}

TEST(Correlations, AreThoseOfTheRanksAndLeaveEachDistributionAlone) {
  std::vector<double> squares(5000);
  for (std::size_t n = 0; n < squares.size(); ++n) squares[n] = square(static_cast<double>(n * 37 % 5000));
  const ParameterSpace space({.uncertain = {{"a", {.lower = 2, .upper = 4}},
                                            {"b", {.kind = normal}},
                                            {"c", {.kind = lognormal, .centre = 30, .spread = 2}},
                                            {"d", {.kind = samples, .values = squares}}},
                              .correlations = {{"c", "a", 0.6}, {"c", "d", -0.5}}});
  const Table drawn = values_at(space, space.paired_samples(4096, 1).first);
  EXPECT_NEAR(spearman(drawn.column(0), drawn.column(2)), 0.6, 0.005);  // without the sine it is 0.582
  EXPECT_NEAR(spearman(drawn.column(2), drawn.column(3)), -0.5, 0.005);
  EXPECT_NEAR(spearman(drawn.column(0), drawn.column(3)), 0, 0.01);
  EXPECT_NEAR(static_cast<double>(
                  std::ranges::count_if(drawn.column(2), [](double c) { return c < 30 * std::exp(2); })),
              0.8413 * 4096, 15);
  EXPECT_THAT(space.groups(), ::testing::ElementsAre(std::vector<Index>{0, 2, 3}, std::vector<Index>{1}));
}

TEST(Correlations, AreRefusedIfNoInputsCouldHaveThem) {
  const auto error_with = [](std::vector<RankCorrelation> correlations) {
    StudySettings settings = with_a_rare_choice();
    settings.uncertain.insert(settings.uncertain.end(), {{"b", {.kind = normal}}, {"c", {.kind = normal}}});
    settings.correlations = std::move(correlations);
    return error_of([&] { validate(settings); });
  };
  EXPECT_THAT(error_with({{"a", "b", 0.9}, {"a", "c", 0.9}}), HasSubstr("all of these correlations at once"));
  EXPECT_THAT(error_with({{"a", "b", 0.1}, {"b", "a", 0.1}}), HasSubstr("two correlations"));
  EXPECT_THAT(error_with({{"a", "b", 1}}), HasSubstr("between -1 and 1"));
  EXPECT_THAT(error_with({{"a", "place", 0.5}}), HasSubstr("place is a choice"));
  EXPECT_THAT(error_with({{"a", "z", 0.5}}), HasSubstr("'z' is not one of"));
}

TEST(Samples, OfOneTableKeepTheirRowsAndTheirExactValues) {
  Distribution first{.kind = samples, .table = "weather"};
  Distribution second = first;
  for (int row = 0; row < 300; ++row) {
    first.values.push_back(0.1 * (1 + row * 7 % 300));
    second.values.push_back(std::cos(first.values.back()));
  }
  const ParameterSpace space(
      {.uncertain = {{"speed", first}, {"a", {.lower = 0, .upper = 1}}, {"bearing", second}}});
  for (const Table& points : {space.design(200, 1), space.sample(2000, {.seed = 1})}) {
    const Table drawn = values_at(space, points);
    for (Index i = 0; i < drawn.rows(); ++i) ASSERT_EQ(drawn.at(i, 2), std::cos(drawn.at(i, 0)));
  }
  const std::vector<double> speeds = values_at(space, space.paired_samples(3000, 1).first).column(0);
  EXPECT_NEAR(std::reduce(speeds.begin(), speeds.end()) / 3000, 15.05, 0.05);
}

TEST(MemberWeights, MakeAnyDesignStandForTheDistributions) {
  const StudySettings settings{.uncertain = {{"a", {.kind = normal}},
                                             {"b", {.lower = 0, .upper = 1}},
                                             {"k", {.kind = choice, .values = {0, 1}, .weights = {9, 1}}}}};
  const ParameterSpace space(settings);
  // An even sweep, which goes past b's bounds.
  const ParameterSpace sweep({.uncertain = {{"a", {.lower = -3.5, .upper = 3.5}},
                                            {"b", {.lower = -0.2, .upper = 1}},
                                            {"k", {.kind = choice, .values = {0, 1}}}}});
  for (const Table& runs :
       {values_at(space, space.design(1000, 1)), values_at(sweep, sweep.design(1000, 1))}) {
    Table points{.names = runs.names};
    for (Index i = 0; i < runs.rows(); ++i)
      std::ranges::copy(space.point_of(runs.row(i)), std::back_inserter(points.values));
    const std::vector<double> weights = study::member_weights(space, points);
    const auto chance_of = [&](const auto& holds) {
      double sum = 0;
      for (Index i = 0; i < runs.rows(); ++i) sum += holds(runs.row(i)) ? weights[i] : 0;
      return sum;
    };
    EXPECT_NEAR(chance_of([](auto x) { return x[0] > 1.645; }), 0.05, 0.008);
    EXPECT_NEAR(chance_of([](auto x) { return x[0] < 0 && x[1] < 0.3; }), 0.15, 0.015);
    EXPECT_NEAR(chance_of([](auto x) { return x[2] == 1; }), 0.1, 1e-12);
  }
}

StudySettings two_normals(double correlation = 0) {
  StudySettings settings{.uncertain = {{"a", {.kind = normal}}, {"b", {.kind = normal}}}, .runs = 80};
  if (correlation != 0) settings.correlations = {{"a", "b", correlation}};
  return settings;
}

TEST(TableChecks, PassRandomRunsAndWiderDesigns) {
  for (std::uint64_t seed = 2; seed < 42; ++seed) {
    const StudySettings settings = two_normals(seed % 2 == 0 ? 0.8 : 0);
    Table points = ParameterSpace(settings).sample(120, {.seed = seed});
    EXPECT_NO_THROW(study::check_table(points, settings)) << seed;
    std::ranges::copy(ParameterSpace(two_normals()).design(80, seed).values, points.values.begin());
    EXPECT_NO_THROW(study::check_table(points, settings)) << seed;
  }
}

TEST(TableChecks, RefuseNoFewRandomRunsForLeavingATailOut) {
  StudySettings settings = two_normals();
  settings.runs = 20;
  int warned = 0;
  for (std::uint64_t seed = 2; seed < 100; ++seed)
    warned += study::check_table(ParameterSpace(settings).sample(60, {.seed = seed}), settings)
                      .grave_warnings.empty()
                  ? 0
                  : 1;
  EXPECT_GT(warned, 0);
}

TEST(TableChecks, TellASweepFromASample) {
  StudySettings settings{.uncertain = {{"a", {.lower = 0, .upper = 1}}, {"b", {.lower = 0, .upper = 1}}},
                         .runs = 100};
  Table points = ParameterSpace(settings).sample(140, {.seed = 7});
  EXPECT_TRUE(study::check_table(points, settings).design_is_a_sample);
  for (Index row = 0; row < 100; ++row) {
    const Index level = row / 10;
    points.at(row, 0) = static_cast<double>(row % 10) / 9;
    points.at(row, 1) = static_cast<double>(level) / 9;
  }
  const study::TableVerdict validated = study::check_table(points, settings);
  EXPECT_FALSE(validated.design_is_a_sample);
  EXPECT_THAT(validated.grave_warnings, ::testing::IsEmpty());
  const std::vector<double> weights = study::member_weights(ParameterSpace(settings), points, 100);
  EXPECT_NEAR(std::reduce(weights.begin() + 100, weights.end()), 1, 1e-12);

  points.values.resize(200);
  settings.validation_runs = 0;
  EXPECT_THAT(study::check_table(points, settings).grave_warnings,
              ::testing::ElementsAre(HasSubstr("no sample")));
}

TEST(TableChecks, NameTheKeyThatWouldSettleAContradiction) {
  const auto error_for = [](const Table& points, const StudySettings& settings) {
    return error_of([&] { study::check_table(points, settings); });
  };
  const Table independent = ParameterSpace(two_normals()).sample(120, {.seed = 5});
  EXPECT_THAT(error_for(ParameterSpace(two_normals(0.9)).sample(120, {.seed = 5}), two_normals()),
              HasSubstr("study.correlations: [[a, b, 0."));
  EXPECT_THAT(error_for(independent, two_normals(0.9)), HasSubstr("in the rows that validate"));

  Table narrow = independent;
  Table shifted = independent;
  Table bent = independent;
  for (Index i = 0; i < independent.rows(); ++i) {
    narrow.at(i, 1) = 0.5 + (narrow.at(i, 1) - 0.5) / 8;
    shifted.at(i, 0) += i >= 80 ? 0.25 : 0;
    bent.at(i, 1) = 0.1 + 2 * std::abs(bent.at(i, 0) - 0.5);
  }
  EXPECT_THAT(error_for(narrow, two_normals()), HasSubstr("narrow study.uncertain.b"));
  EXPECT_THAT(error_for(shifted, two_normals()),
              AllOf(HasSubstr("study.uncertain.a"), HasSubstr("validation_runs")));
  EXPECT_THAT(error_for(bent, two_normals()), HasSubstr("give both as samples"));
}

}  // namespace
}  // namespace brink::testing
