#include "platform/math/places_in_polygons.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "numbers.hpp"

namespace brink::testing {
namespace {

/// Its corners lie from `size` to twice that from its middle.
Ring star(const MapPoint& middle, double size, int seed) {
  const Table radii = random_points(9, 1, seed);
  Ring ring;
  for (Index n = 0; n < radii.rows(); ++n) {
    const double angle = (seed % 3 == 0 ? -2 : 2) * std::numbers::pi * static_cast<double>(n) / 9;
    const double radius = size * (1 + radii.at(n, 0));
    ring.push_back({middle[0] + radius * std::cos(angle), middle[1] + radius * std::sin(angle)});
  }
  return ring;
}

TEST(PlacesInPolygons, AreThoseThatAnyOneHolds) {
  const Table middles = random_points(25, 2, 3);
  Polygons polygons;
  for (int n = 0; n < middles.rows(); ++n) {
    const MapPoint middle{middles.at(n, 0), middles.at(n, 1)};
    polygons.push_back({star(middle, 0.08, 2 * n), star(middle, 0.03, 2 * n + 1)});
  }
  const Table points = random_points(5000, 2, 4);
  std::vector<MapPoint> places{{HUGE_VAL, HUGE_VAL}, {0.5, NAN}};
  for (Index n = 0; n < points.rows(); ++n) places.push_back({points.at(n, 0), points.at(n, 1)});
  const std::vector<bool> is_inside = places_in_polygons(places, polygons);
  for (std::size_t n = 0; n < places.size(); ++n)
    EXPECT_EQ(is_inside[n],
              std::ranges::any_of(polygons, [&](const Polygon& one) { return holds(one, places[n]); }));
  EXPECT_GT(std::ranges::count(is_inside, true), 1000);
  EXPECT_GT(std::ranges::count(is_inside, false), 1000);
}

TEST(PlacesInPolygons, LeaveNoneBetweenNeighbours) {
  const Polygons halves{{{{0, 0}, {0.7, 0}, {0.7, 0.3}}}, {{{0, 0}, {0.7, 0.3}, {0, 0.3}}}};
  std::vector<MapPoint> diagonal;
  for (int n = 1; n < 1000; ++n) diagonal.push_back({0.7 * n / 1000, 0.3 * n / 1000});
  EXPECT_EQ(std::ranges::count(places_in_polygons(diagonal, halves), false), 0);
}

}  // namespace
}  // namespace brink::testing
