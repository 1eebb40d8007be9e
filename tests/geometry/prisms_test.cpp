#include "geometry/mesh/prisms.hpp"

#include <gtest/gtest.h>

#include <random>

#include "geometry/mesh/lost_bodies.hpp"
#include "geometry/mesh/triangle.hpp"

namespace brink::geometry {
namespace {

TEST(Prisms, AreRoofedAroundTheirHoles) {
  std::vector<Triangle> triangles;
  add_prism({{{0, 5}, {5, 10}, {10, 5}, {5, 0}}, {{4, 4}, {6, 4}, {6, 7}, {4, 7}}}, 1, 3, triangles);
  double flat = 0;
  double volume = 0;
  for (const Triangle& triangle : triangles) {
    flat += std::abs(vector_area(triangle)[2]);
    volume += dot(triangle[0], vector_area(triangle)) / 3;
  }
  EXPECT_NEAR(flat, 2 * (50 - 6), 1e-12);
  EXPECT_NEAR(volume, 2 * (50 - 6), 1e-12);
}

TEST(Prisms, ThatSlipBetweenTheCentresAreFound) {
  std::vector<Triangle> triangles;
  for (const Extent& plan :
       {Extent{{1, 1}, {4, 4}}, Extent{{5.9, 5.9}, {6.1, 6.1}}, Extent{{7.9, 1}, {8.1, 4}},
        Extent{{1.9, 1.9}, {2.1, 2.1}}, Extent{{11.9, 1.9}, {12.1, 2.1}}})
    add_prism({plan.corners()}, 0, 5, triangles);
  const std::vector<Bounds> lost =
      lost_pieces({3, {10, 10, 10}, {0, 0, 0}, {10, 10, 10}}, *mesh_shape(triangles));
  ASSERT_EQ(lost.size(), 1U);
  EXPECT_EQ(lost[0].lower[0], 5.9);
}

/// Rough ground with steps between some of its squares, and loose triangles above it.
class RoughTerrain : public ::testing::Test {
 protected:
  RoughTerrain() {
    for (int n = 0; n < 36; ++n) {
      const bool is_torn = n % 5 == 0;
      const auto node = [&](int east, int north) {
        const int i = n % 6 + east;
        const int j = n / 6 + north;
        return Point{1.0 * i, 1.0 * j, is_torn ? between(0, 2) : 1 + std::sin(3 * i + j * j)};
      };
      const std::array corners{node(0, 0), node(1, 0), node(1, 1), node(0, 1)};
      surface.push_back({corners[0], corners[1], corners[2]});
      surface.push_back({corners[0], corners[3], corners[2]});
    }
    for (int n = 0; n < 3; ++n) surface.push_back({anywhere(), anywhere(), anywhere()});
    shape = terrain_shape(surface, -10);
  }

  double between(double least, double most) { return std::uniform_real_distribution(least, most)(random); }
  Point anywhere() { return {between(-1, 7), between(-1, 7), between(-1, 4)}; }

  [[nodiscard]] bool is_below(const Point& point) const {
    return std::ranges::any_of(surface, [&](const Triangle& triangle) {
      const auto crossing = piercing(triangle, point, {0, 0, 1}, 0);
      return crossing && crossing->share > 0;
    });
  }

  std::mt19937 random{27};  // NOLINT(bugprone-random-generator-seed)
  std::vector<Triangle> surface;
  std::shared_ptr<const Shape> shape;
};

TEST_F(RoughTerrain, IsWhatLiesBelowAnyTriangle) {
  for (int n = 0; n < 3000; ++n) {
    const Point point = anywhere();
    ASSERT_EQ(shape->contains(point, 0), is_below(point));
    ASSERT_EQ(highest_surface(*shape, {point[0], point[1]}).value_or(-20) > point[2], is_below(point));
    const Bounds box = around(point, between(0, 0.3));
    const Cover cover = shape->cover(box);
    for (int k = 0; k < 8 && cover != Cover::part; ++k)
      ASSERT_EQ(cover == Cover::all, is_below(corner(box, k)));
  }
  EXPECT_EQ(
      terrain_shape({surface.begin(), surface.begin() + 72}, -10)->cover({{0.1, 0.1, -5}, {5.9, 5.9, -0.1}}),
      Cover::all);
}

TEST_F(RoughTerrain, IsFirstCrossedWhereTheGasEnds) {
  int crossed = 0;
  for (int n = 0; n < 1000; ++n) {
    const Point from = anywhere();
    const Point to = anywhere();
    if (is_below(from)) continue;
    const std::optional<Crossing> crossing = shape->first_crossing(from, to, {.spacing = 1e-3});
    const double free = crossing ? crossing->share - 1e-7 : 1;
    for (int k = 1; k <= 20; ++k) ASSERT_FALSE(is_below(geometry::between(from, to, free * k / 20)));
    if (!crossing) continue;
    ASSERT_TRUE(is_below(geometry::between(from, to, crossing->share + 1e-7)));
    ++crossed;
  }
  EXPECT_GT(crossed, 200);
}

}  // namespace
}  // namespace brink::geometry
