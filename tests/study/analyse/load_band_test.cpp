#include "study/analyse/load_band.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace brink::testing {
namespace {

/// An impulse of 10 on 40 cells and on 20, but for a sealed room from cell 30 on. The coarser grid closes an
/// alley from cell 10 to 19.
study::Collection one_pair() {
  study::Collection collection{.levels = std::vector<study::Level>(2),
                               .loads = {{"impulse", {Quantity::impulse, {.low = 0.9, .high = 1.2}}}}};
  for (const int level : {0, 1}) {
    std::vector<double> field(40 >> level, 10);
    std::fill(field.begin() + (26 >> level), field.end(), 0);
    std::fill_n(field.begin() + (26 >> level), 4 >> level, NAN);
    if (level == 1) std::fill_n(field.begin() + 5, 5, NAN);
    collection.levels[level].fields["impulse"] = {.sites = {{.cells = {40 >> level, 1, 1}}},
                                                  .fields = {field}};
  }
  return collection;
}

TEST(LoadBand, IsTheUsualRangeWhereGridsAgreeAndWideWhereOneIsBlind) {
  const study::Collection collection = one_pair();
  const study::SiteLinks links(collection.levels[0].fields.at("impulse").sites);
  const study::Band band = study::band_of_load(collection, "impulse", 0, links, 1);
  EXPECT_NEAR(band.lower[3], 9, 1e-9);
  EXPECT_NEAR(band.upper[3], 12, 1e-9);
  EXPECT_LT(band.lower[15], 5);
  EXPECT_GT(band.upper[15], 20);
  EXPECT_TRUE(std::isnan(band.upper[27]));
  EXPECT_EQ(band.upper[35], 0);
}

TEST(LoadBand, IsNarrowerOnlyIfSmoothInputsChangeTheLoadsPattern) {
  const StudySettings settings{
      .uncertain = {{"a", {.lower = 0, .upper = 1}},
                    {"place", {.kind = Distribution::Kind::choice, .values = {0, 1}}}},
      .runs = 16,
      .validation_runs = 0};
  const auto size_for = [&](const auto& load_at) {
    study::Ensemble own = study::plan_ensemble(settings);
    own.sites.grid.cells[0] = 100;
    for (const Member& member : own.members) {
      for (const double x : own.sites.centres().column(0))
        own.fields[member.number].push_back(load_at(member.parameters[0], member.parameters[1], x));
    }
    return study::median_band_size({}, own, study::ParameterSpace(settings));
  };
  const double fixed = size_for([](double /*a*/, double /*place*/, double x) { return 1 + x; });
  EXPECT_NEAR(
      size_for([](double a, double place, double x) { return (1 + a) * (2 + std::sin(9 * x + place)); }),
      fixed, 1e-9);
  EXPECT_LT(size_for([](double a, double /*place*/, double x) { return 2 + std::sin(9 * x + a); }),
            0.8 * fixed);
}

}  // namespace
}  // namespace brink::testing
