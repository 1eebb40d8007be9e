// Untidy sites, made from a seed: turned houses, with sheds, gaps, fences and sharp corners of a cell or
// less.
#pragma once

#include <numbers>

#include "brink/solids.hpp"
#include "geometry/vectors.hpp"
#include "platform/math/random.hpp"

namespace brink::testing {

/// Numbers that follow each other from a seed.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_{.seed = seed} {}
  double between(double lower, double upper) { return lower + (upper - lower) * random_.uniform(count_++); }
  bool with_chance(double chance) { return between(0, 1) < chance; }

 private:
  Random random_;
  Index count_ = 0;
};

/// Upright walls from below z = 0 up to the corners of a convex roof. Two corners make a fence.
inline std::shared_ptr<const Shape> house_shape(const std::vector<Point>& roof) {
  const auto floor = [&](std::size_t n) { return Point{roof[n][0], roof[n][1], -1}; };
  std::vector<Triangle> triangles;
  for (std::size_t n = 0; n < (roof.size() == 2 ? 1 : roof.size()); ++n) {
    const std::size_t next = (n + 1) % roof.size();
    triangles.push_back({floor(n), floor(next), roof[next]});
    triangles.push_back({floor(n), roof[next], roof[n]});
    if (n == 0 || next == 0) continue;
    triangles.push_back({roof[0], roof[n], roof[next]});
    triangles.push_back({floor(0), floor(next), floor(n)});
  }
  return mesh_shape(std::move(triangles));
}

/// They may overlap and cross the grid's sides, but keep clear of one place.
inline std::vector<Solid> untidy_solids(const Grid& grid, const Point& clear, std::uint64_t seed) {
  Dice dice(seed);
  const double cell = grid.spacing(0);
  std::vector<Solid> solids;
  const auto add = [&](const std::shared_ptr<const Shape>& shape) {
    const Point reach = geometry::flattened({1.5 * cell, 1.5 * cell, 1.5 * cell}, grid.dimensions);
    if (shape->cover({geometry::operator-(clear, reach), geometry::operator+(clear, reach)}) ==
        Shape::Cover::none)
      solids.push_back({"solid_" + std::to_string(solids.size()), shape});
  };
  for (Index houses = grid.cells[0] * grid.cells[1] / 110; houses > 0; --houses) {
    const Point corner{dice.between(grid.lower[0], grid.upper[0]),
                       dice.between(grid.lower[1], grid.upper[1])};
    const double angle = dice.with_chance(0.15) ? 0 : dice.between(0, 2 * std::numbers::pi);
    const double height = dice.between(1, 6);
    const double pitch = dice.with_chance(0.5) ? 0 : dice.between(0, 1);
    const auto at = [&](double along, double across, double up) {
      return Point{corner[0] + cell * (along * std::cos(angle) - across * std::sin(angle)),
                   corner[1] + cell * (along * std::sin(angle) + across * std::cos(angle)),
                   cell * (up + pitch * std::abs(across))};
    };
    const auto block = [&](double from, double to, double width, double up) {
      return house_shape({at(from, 0, up), at(to, 0, up), at(to, width, up), at(from, width, up)});
    };
    const double length = dice.between(2, 7);
    const double width = dice.between(2, 6);
    add(block(0, length, width, height));
    const double next = length + dice.between(0, 1.3);
    if (dice.with_chance(0.5)) add(block(next, next + dice.between(1, 4), width, dice.between(1, 6)));
    const double gap = dice.between(0, 1.3);
    add(block(-gap - dice.between(0.3, 1.5), -gap, dice.between(0.3, 1.5), dice.between(0.3, 2)));
    if (dice.with_chance(0.4))
      add(house_shape({at(0, -gap, 2), at(dice.between(2, 8), -dice.between(0, 3), 2)}));
    if (dice.with_chance(0.3))
      add(house_shape(
          {at(0, width, height), at(dice.between(0.5, 2), width, height), at(1, width + 5, height)}));
    if (dice.with_chance(0.2))
      add(sphere_shape(geometry::flattened(at(length, -1, dice.between(0, 3)), grid.dimensions),
                       cell * dice.between(0.4, 2.5)));
  }
  return solids;
}

}  // namespace brink::testing
