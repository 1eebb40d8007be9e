#include "solver/explosions/panels.hpp"

#include <algorithm>

#include "geometry/vectors.hpp"
#include "platform/require.hpp"
#include "solver/domain/places.hpp"
#include "solver/domain/solid_map.hpp"
#include "solver/problem.hpp"

namespace brink::solver {
namespace {

using geometry::operator+;
using geometry::operator*;

class NoShape final : public Shape {
 public:
  [[nodiscard]] Bounds bounds() const override { return geometry::nowhere; }
  [[nodiscard]] bool contains(const Point& /*point*/, double /*margin*/) const override { return false; }
  [[nodiscard]] Cover cover(const Bounds& /*box*/) const override { return Cover::none; }
  [[nodiscard]] std::optional<Crossing> first_crossing(const Point& /*from*/, const Point& /*to*/,
                                                       const Resolution& /*resolution*/) const override {
    return {};
  }
};

Block cells_around(const Grid& grid, const Solid& solid) {
  Shape::Bounds bounds = geometry::widened(solid.shape->bounds(), 2 * largest_spacing(grid));
  for (int axis = 0; axis < 3; ++axis) {
    bounds.lower[axis] = std::clamp(bounds.lower[axis], grid.lower[axis], grid.upper[axis]);
    bounds.upper[axis] = std::clamp(bounds.upper[axis], grid.lower[axis], grid.upper[axis]);
  }
  return cells_between(grid, bounds.lower, bounds.upper);
}

/// The true areas of the walls in a block whose solids pass a test.
template <class IsWanted>
std::vector<Point> wall_areas(const Grid& grid, const CutCells& cut, const Block& block,
                              const IsWanted& is_wanted) {
  std::vector<Point> areas;
  for (const GasVolume& volume : cut.volumes()) {
    for (const geometry::WallPatch& patch : volume.walls) {
      if (!block.contains(volume.cell) || !is_wanted(std::size_t{patch.owner} - 1)) continue;
      Point& area = areas.emplace_back();
      for (int axis = 0; axis < grid.dimensions; ++axis)
        area[axis] = patch.area[axis] * grid.cell_volume() / grid.spacing(axis);
    }
  }
  return areas;
}

/// As seen along a direction, from the side that shows more.
double area_along(const std::vector<Point>& areas, const Point& direction) {
  std::array<double, 2> sides{};
  for (const Point& area : areas) {
    const double part = geometry::dot(area, direction);
    sides[part > 0 ? 1 : 0] += std::abs(part);
  }
  return std::max(sides[0], sides[1]);
}

/// The direction that most of them face, or face away from.
Point main_normal(const std::vector<Point>& areas) {
  Point normal = std::ranges::max({geometry::along_axis(0), geometry::along_axis(1), geometry::along_axis(2)},
                                  {}, [&](const Point& axis) { return area_along(areas, axis); });
  for (int round = 0; round < 8; ++round) {
    Point sum{};
    for (const Point& area : areas) sum = sum + geometry::dot(geometry::unit(area), normal) * area;
    normal = geometry::unit(sum);
  }
  return normal;
}

}  // namespace

double panel_area(const Problem& problem, std::size_t solid) {
  const Solid& panel = problem.solids[solid];
  const Block block = cells_around(problem.grid, panel);
  const auto standing = cut_cells_over(problem, block);
  const std::vector<Point> own =
      wall_areas(problem.grid, *standing, block, [&](std::size_t other) { return other == solid; });
  const Point normal = main_normal(own);
  const double area = area_along(own, normal);
  require(area > 0,
          "no gas touches the panel '{}'; leave a hole for it in any other solid, and keep it within the "
          "grid's sides",
          panel.name);

  Problem without = problem;
  without.solids[solid].shape = std::make_shared<NoShape>();
  const auto lasts = [&](std::size_t other) { return !problem.solids[other].fails_at; };
  const double laid_bare =
      area_along(wall_areas(problem.grid, *cut_cells_over(without, block), block, lasts), normal) -
      area_along(wall_areas(problem.grid, *standing, block, lasts), normal);
  require(laid_bare < 0.75 * area,
          "the panel '{}' lies in or against another solid, so its failure would open nothing; leave a hole "
          "for it there",
          panel.name);
  require(problem.geometry != Geometry::axisymmetric || std::abs(normal[0]) > 0.99,
          "the panel '{}' must lie across the axis, because the forces around an axis cancel", panel.name);
  return area;
}

Panels::Panels(const Problem& problem, std::vector<std::optional<double>> failures)
    : problem_(&problem), areas_(problem.solids.size()), failures_(std::move(failures)) {
  failures_.resize(problem.solids.size());
  for (std::size_t n = 0; n < problem.solids.size(); ++n) {
    if (!problem.solids[n].fails_at) continue;
    panels_.push_back(n);
    areas_[n] = panel_area(problem, n);
  }
}

bool Panels::any_stand() const {
  return std::ranges::any_of(panels_, [&](std::size_t n) { return !failures_[n]; });
}

std::vector<Solid> Panels::solids() const {
  std::vector<Solid> all = problem_->solids;
  for (std::size_t n = 0; n < all.size(); ++n) {
    if (failures_[n]) all[n].shape = std::make_shared<NoShape>();
  }
  return all;
}

std::vector<Block> Panels::fail_by(const std::function<double(std::size_t)>& peak_force_on, double time) {
  std::vector<Block> opened;
  for (const std::size_t n : panels_) {
    if (failures_[n] || peak_force_on(n) / areas_[n] <= problem_->solids[n].fails_at) continue;
    failures_[n] = time;
    opened.push_back(cells_around(problem_->grid, problem_->solids[n]));
  }
  return opened;
}

void Panels::describe(std::span<Gauge> gauges) const {
  for (const std::size_t n : panels_) {
    gauges[n].pressure_across = gauges[n].loads.at(Quantity::peak_overpressure) / areas_[n];
    gauges[n].time_of_failure = failures_[n];
    gauges[n].may_rise = gauges[n].may_rise && !failures_[n];
  }
}

}  // namespace brink::solver
