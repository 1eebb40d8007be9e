#include "bodies.hpp"
#include "errors.hpp"
#include "geometry/cell_search.hpp"

namespace brink::testing {
namespace {

using namespace geometry;

TEST(SolidCells, AreThoseWhoseCentresAreInsideAndTheFirstSolidWins) {
  const Grid grid = unit_cells(3, 20);
  const Point centre{9.3, 10.1, 8.7};
  const std::vector<Solid> solids{{"box", box_shape({2, 3, 0}, {8, 9.5, 7})},
                                  {"ball", sphere_shape(centre, 5.23)}};
  const auto owners = owners_of(grid, solids, grid.whole());
  for (Index n = 0; n < grid.size(); ++n) {
    const Point p = grid.centre(grid.whole().cell(n));
    const bool is_in_box = p[0] > 2 && p[0] < 8 && p[1] > 3 && p[1] <= 9.5 && p[2] < 7;
    const int in_ball = length(p - centre) < 5.23 ? 2 : 0;
    ASSERT_EQ(owners[n], is_in_box ? 1 : in_ball) << n;
  }
}

TEST(SolidCells, AThinBoxTakesOneLayer) {
  for (const double x : {4.0, 4.2, 4.5, 4.9}) {
    EXPECT_EQ(solid_count(unit_cells(1, 10), box_shape({x, 0, 0}, {x, 0, 0})), 1);
    EXPECT_EQ(solid_count(unit_cells(2, 10), box_shape({x, 2, 0}, {x + 0.05, 8, 0})), 6);
    EXPECT_EQ(solid_count(unit_cells(3, 10), box_shape({x, 0, 0}, {x, 10, 10})), 100);
  }
}

TEST(SolidCells, ARoundRegionIsNotFattened) {
  const Point centre{10.02, 9.97, 10.2};
  for (const double radius : {3.49, 5.51, 6.53}) {
    const auto ball = region_shape([=](const Point& p) { return length(p - centre) < radius; });
    EXPECT_EQ(solid_count(unit_cells(3, 20), ball),
              solid_count(unit_cells(3, 20), sphere_shape(centre, radius)));
  }
}

TEST(SolidCells, ACornerThatDipsIntoAnotherSolidSeals) {
  const Grid grid = unit_cells(2, 12);
  const std::vector<Solid> solids{
      {"wedge", region_shape([](const Point& p) { return p[1] - 0.9 > 1.5 * std::abs(p[0] - 6); })},
      {"floor", box_shape({0, 0, 0}, {12, 1, 0})}};
  EXPECT_FALSE(are_joined(grid, solids, {0, 1, 0}, {11, 1, 0}));
}

TEST(SolidCells, AnErrorInARegionComesOut) {
  const auto faulty = region_shape([](const Point&) -> bool { throw InputError("no value"); });
  EXPECT_EQ(error_of([&] { return solid_count(unit_cells(2, 64), faulty); }), "no value");
}

TEST(Points, OnASurfaceAreOutsideAndSeeAwayFromIt) {
  const Grid grid = unit_cells(3, 10);
  const Bounds box{{2, 2, 0}, {5, 5, 4}};
  for (const auto& shape : {box_shape(box.lower, box.upper),
                            region_shape([&](const Point& p) { return overlap(box, around(p)); })}) {
    const std::vector<Solid> solids{{"far", sphere_shape({9, 9, 9}, 1)}, {"store", shape}};
    EXPECT_EQ(solid_holding(grid, solids, {3, 3, 1}), 1);
    EXPECT_EQ(solid_holding(grid, solids, {3, 3, 0}), 1);
    EXPECT_EQ(solid_holding(grid, solids, {2, 3, 1}), std::nullopt);
    EXPECT_TRUE(is_in_sight(grid, solids, {2, 3, 1}, {1.5, 3.5, 1.5}));
    EXPECT_FALSE(is_in_sight(grid, solids, {2, 3, 1}, {2.5, 3.5, 1.5}));
    EXPECT_FALSE(is_in_sight(grid, solids, {1, 3, 1}, {8, 3, 1}));
    EXPECT_TRUE(is_in_sight(grid, solids, {1, 3, 5}, {8, 3, 5}));
  }
}

TEST(CellSearch, IsQuickOnAHugeGrid) {
  const Grid grid = unit_cells(3, 10'000);
  const std::vector<Solid> top{{"top", region_shape([](const Point& p) { return p[2] > 9000; })}};
  EXPECT_TRUE(takes_a_cell(grid, top[0]));
  EXPECT_TRUE(leave_some_gas(grid, top));
  EXPECT_TRUE(takes_a_cell(grid, {"sheet", box_shape({7000.1, 0, 0}, {7000.1, 9000, 9000})}));
  EXPECT_FALSE(takes_a_cell(grid, {"speck", sphere_shape({50, 50, 50}, 0.1)}));
  EXPECT_FALSE(leave_some_gas(grid, std::vector<Solid>{{"all", sphere_shape({0, 0, 0}, 1e5)}}));
}

}  // namespace
}  // namespace brink::testing
