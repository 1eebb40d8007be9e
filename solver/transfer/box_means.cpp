#include "solver/transfer/box_means.hpp"

#include <algorithm>

#include "solver/domain/geometry.hpp"
#include "solver/transfer/stride.hpp"

namespace brink::solver {
namespace {

/// By Simpson's rule, which is exact here.
double centroid_between(Geometry geometry, double inner, double outer) {
  const auto area = [&](double radius) { return area_at(geometry, radius); };
  const double middle = (inner + outer) / 2;
  return middle +
         (outer - inner) / 2 * (area(outer) - area(inner)) / (area(inner) + 4 * area(middle) + area(outer));
}

}  // namespace

std::vector<Overlap> overlaps_along(const Grid& grid, Geometry geometry, int axis, double lower,
                                    double upper) {
  if (axis >= grid.dimensions) return {{0, 1, 0}};
  constexpr double rounding = 1e-9;
  const double spacing = grid.spacing(axis);
  const auto position_of = [&](double coordinate) {
    return std::clamp((coordinate - grid.lower[axis]) / spacing, 0.0, static_cast<double>(grid.cells[axis]));
  };
  const Geometry kind = axis == grid.dimensions - 1 ? geometry : Geometry::cartesian;
  std::vector<Overlap> all;
  for (auto n = static_cast<Index>(position_of(lower) + rounding);
       static_cast<double>(n) < position_of(upper) - rounding; ++n) {
    const double inner = grid.lower[axis] + static_cast<double>(n) * spacing;
    const double from = std::max(lower, inner);
    const double to = std::min(upper, inner + spacing);
    const double offset =
        (centroid_between(kind, from, to) - centroid_between(kind, inner, inner + spacing)) / spacing;
    all.push_back({.position = n,
                   .size = volume_between(kind, from, to) / volume_between(kind, lower, upper),
                   .offset = std::abs(offset) > rounding ? offset : 0});
  }
  return all;
}

double value_within(const Grid& grid, std::span<const double> values, const Index3& cell,
                    const Point& offset) {
  const Block whole = grid.whole();
  const Index own = whole.number(cell);
  double value = values[own];
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    if (offset[axis] == 0 || cell[axis] == 0 || cell[axis] + 1 == grid.cells[axis]) continue;
    const double below = values[own] - values[own - stride_along(whole, axis)];
    const double above = values[own + stride_along(whole, axis)] - values[own];
    if (below * above > 0) value += offset[axis] * (std::abs(below) < std::abs(above) ? below : above);
  }
  return value;
}

}  // namespace brink::solver
