#include "study/analyse/grid_band.hpp"

#include <gmock/gmock.h>

#include "numbers.hpp"

namespace brink::testing {
namespace {

template <class Function>
std::vector<double> at_sites(const study::GridSites& sites, const Function& function) {
  std::vector<double> values(sites.count());
  for (Index n = 0; n < sites.count(); ++n)
    values[n] = function(sites.grid.centre(sites.grid.whole().cell(sites.cell_of(n))));
  return values;
}

/// Around a field of zeros, which is solid where the excess is NaN.
study::Band band_of(const Grid& grid, const std::vector<double>& excess) {
  std::vector<double> field;
  std::vector<double> coarse;
  for (const double value : excess) {
    field.push_back(0 * value);
    coarse.push_back(-value);
  }
  return study::band_around(study::SiteLinks({grid}), field, study::excess_over(field, coarse));
}

TEST(GridBand, ALinearFieldHasNoExcessOnAnyPairOfGrids) {
  const auto linear = [](const Point& at) { return 1 + at[0] - 2 * at[1] + 0.5 * at[2]; };
  for (int trial = 0; trial < 20; ++trial) {
    Grid fine{.dimensions = 1 + trial % 3};
    Grid coarse = fine;
    for (int axis = 0; axis < fine.dimensions; ++axis) {
      fine.cells[axis] = 3 + static_cast<Index>(9 * Random{.seed = 19}.uniform(trial, axis));
      coarse.cells[axis] = (fine.cells[axis] + 1) / 2;
    }
    std::vector<Index> some{0};
    for (Index cell = 1; cell < fine.size(); ++cell) {
      if (Random{.seed = 20}.uniform(trial, cell) < 0.2) some.push_back(cell);
    }
    for (const study::GridSites& sites : {study::GridSites{fine}, study::GridSites::of(fine, some)}) {
      const study::GridSites beneath = sites.beneath(coarse);
      const study::Excess excess =
          study::excess_over(at_sites(sites, linear), sites.interpolated(beneath, at_sites(beneath, linear)));
      EXPECT_LT(largest_difference(excess.most, std::vector<double>(sites.count())), 1e-13);
    }
  }
}

TEST(GridBand, ReachesTwoCellsAndNotThroughASolid) {
  study::Band band = band_of({.cells = {9, 1, 1}}, {0, 0, 0, 1, NAN, 0, 0, 0, -2});
  EXPECT_TRUE(std::isnan(band.upper[4]));
  band.lower[4] = band.upper[4] = 0;
  EXPECT_THAT(band.upper, ::testing::ElementsAre(0, 5, 5, 5, 0, 0, 2, 2, 2));
  EXPECT_THAT(band.lower, ::testing::ElementsAre(0, -1, -1, -1, 0, 0, -10, -10, -10));
}

// The coarser grid closes an alley, and is out by 0.1 elsewhere.
TEST(GridBand, IsAsWideAsAnywhereWhereTheCoarserGridHasNoGas) {
  const std::vector<double> field{1, 1, 1, NAN, 2, 2, 2, 2, 2, 2, 2};
  std::vector<double> coarse(field.size(), NAN);
  std::fill_n(coarse.begin(), 3, 0.9);
  const study::Band band =
      study::band_around(study::SiteLinks({{.cells = {11, 1, 1}}}), field, study::excess_over(field, coarse));
  EXPECT_NEAR(band.upper[0], 1.5, 1e-12);
  EXPECT_GE(band.upper[10], 2.5);
  EXPECT_LE(band.lower[10], 1.5);
}

TEST(SiteLinks, FollowTheGroundUpAStepAndFillGapsOnlyThroughGas) {
  // Along x, the ground rises by one cell after the second, and by two after the fourth.
  const study::SiteLinks links(
      study::GridSites::of({.dimensions = 3, .cells = {6, 1, 4}}, {0, 1, 8, 9, 22, 23}));
  EXPECT_THAT(links.largest_near({0, 5, 0, 0, 0, 1}, 2), ::testing::ElementsAre(5, 5, 5, 5, 1, 1));
  std::vector<double> values{NAN, 7, NAN, NAN, NAN, 3};
  links.fill_gaps(values, {false, false, false, false, false, true}, -1);
  EXPECT_THAT(values, ::testing::ElementsAre(7, 7, 7, 7, -1, ::testing::IsNan()));
}

/// The largest value that a walk of at most two cells along z, then y, then x reaches through the gas.
double largest_reached(const Grid& grid, const std::vector<double>& values, const Index3& start) {
  const auto at = [&](const Index3& cell) { return values[grid.whole().number(cell)]; };
  std::vector<Index3> reached{start};
  for (int axis = 2; axis >= 0; --axis) {
    for (const Index3& from : std::vector(reached)) {
      for (const int way : {-1, 1}) {
        Index3 cell = from;
        for (int step = 0; step < 2; ++step) {
          cell[axis] += way;
          if (cell[axis] < 0 || cell[axis] >= grid.cells[axis] || std::isnan(at(cell))) break;
          reached.push_back(cell);
        }
      }
    }
  }
  return at(std::ranges::max(reached, {}, at));
}

TEST(GridBand, EqualsAWalkAmongScatteredSolidsOnGridsOfAnyShape) {
  for (int trial = 0; trial < 60; ++trial) {
    const Random random{.seed = static_cast<std::uint64_t>(trial)};
    Grid grid{.dimensions = 1 + trial % 3};
    for (int axis = 0; axis < grid.dimensions; ++axis)
      grid.cells[axis] = 1 + static_cast<Index>(9 * random.uniform(axis, 0));
    std::vector<double> excess(grid.size());
    for (Index n = 0; n < grid.size(); ++n)
      excess[n] = random.uniform(n, 1) < 0.2 ? NAN : random.uniform(n, 2);
    const study::Band band = band_of(grid, excess);
    for (Index n = 0; n < grid.size(); ++n) {
      const double rise = std::isnan(excess[n]) ? NAN : largest_reached(grid, excess, grid.whole().cell(n));
      ASSERT_THAT(band.upper[n], ::testing::NanSensitiveDoubleEq(5 * rise)) << trial;
    }
  }
}

TEST(GridBand, TheObservedOrderIsThatOfTheError) {
  const auto on = [](Index cells) {
    const Grid grid{.cells = {cells, 1, 1}};
    return study::Ensemble{.sites = {grid}, .fields = {at_sites({grid}, [&](const Point& at) {
                                              return at[0] + std::pow(grid.spacing(0), 1.5);
                                            })}};
  };
  EXPECT_NEAR(study::observed_order(std::array{on(32), on(16), on(8)}, study::SiteLinks(on(32).sites),
                                    std::vector<bool>(32, true)),
              1.5, 1e-9);
}

}  // namespace
}  // namespace brink::testing
