#include "study/analyse/grid_band.hpp"

#include <gmock/gmock.h>

#include "numbers.hpp"

namespace brink::testing {
namespace {

template <class Function>
std::vector<double> at_centres(const Grid& grid, const Function& function) {
  std::vector<double> values(grid.size());
  for (Index n = 0; n < grid.size(); ++n) values[n] = function(grid.centre(grid.whole().cell(n)));
  return values;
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
    const std::vector<double> excess =
        study::excess_over(fine, at_centres(fine, linear), coarse, at_centres(coarse, linear));
    EXPECT_LT(largest_difference(excess, std::vector<double>(fine.size())), 1e-13);
  }
}

TEST(GridBand, ReachesTwoCellsAndNotThroughASolid) {
  const std::vector<double> field{0, 0, 0, 0, NAN, 0, 0, 0, 0};
  study::Band band = study::band_around({.cells = {9, 1, 1}}, field, {0, 0, 0, 1, NAN, 0, 0, 0, -2});
  EXPECT_TRUE(std::isnan(band.upper[4]));
  band.lower[4] = band.upper[4] = 0;
  EXPECT_THAT(band.upper, ::testing::ElementsAre(0, 5, 5, 5, 0, 0, 2, 2, 2));
  EXPECT_THAT(band.lower, ::testing::ElementsAre(0, -1, -1, -1, 0, 0, -10, -10, -10));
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
    const study::Band band = study::band_around(grid, std::vector<double>(grid.size()), excess);
    for (Index n = 0; n < grid.size(); ++n) {
      const double rise = std::isnan(excess[n]) ? NAN : largest_reached(grid, excess, grid.whole().cell(n));
      ASSERT_THAT(band.upper[n], ::testing::NanSensitiveDoubleEq(5 * rise)) << trial;
    }
  }
}

TEST(GridBand, TheObservedOrderIsThatOfTheError) {
  const auto on = [](Index cells) {
    const Grid grid{.cells = {cells, 1, 1}};
    return study::Ensemble{.grid = grid, .fields = {at_centres(grid, [&](const Point& at) {
                                           return at[0] + std::pow(grid.spacing(0), 1.5);
                                         })}};
  };
  EXPECT_NEAR(study::observed_order(on(32), {on(16), on(8)}, std::vector<bool>(32, true)), 1.5, 1e-9);
}

}  // namespace
}  // namespace brink::testing
