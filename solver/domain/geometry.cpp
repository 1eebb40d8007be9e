#include "solver/domain/geometry.hpp"

#include <cmath>
#include <numbers>

namespace brink::solver {

double area_at(Geometry geometry, double radius) {
  if (geometry == Geometry::cartesian) return 1;
  return geometry == Geometry::spherical ? 4 * std::numbers::pi * square(radius)
                                         : 2 * std::numbers::pi * radius;
}

/// Simpson's rule is exact here, and does not cancel as a difference of cubes would.
double volume_between(Geometry geometry, double inner, double outer) {
  const double ends = area_at(geometry, inner) + area_at(geometry, outer);
  return (outer - inner) * (ends + 4 * area_at(geometry, (inner + outer) / 2)) / 6;
}

double radius_holding(Geometry geometry, double volume) {
  const double curved = geometry == Geometry::spherical ? 3 : 2;
  return std::pow(volume / volume_between(geometry, 0, 1), geometry == Geometry::cartesian ? 1 : 1 / curved);
}

Ring ring_at(const Grid& grid, Geometry geometry, Index position) {
  const int axis = grid.dimensions - 1;
  const double spacing = grid.spacing(axis);
  const double inner = grid.lower[axis] + static_cast<double>(position) * spacing;
  const double outer = grid.lower[axis] + static_cast<double>(position + 1) * spacing;
  const double volume = volume_between(geometry, inner, outer);
  // Nothing but momentum crosses the axis. Without a share of the pressure there, gas that rushes in meets no
  // shock, and piles up cold. These shares are exact for a pressure that goes with the radius squared.
  const double at_the_axis = (geometry == Geometry::spherical ? 0.5 : 2.0 / 3) / spacing;
  return {.lower = inner > 0 ? area_at(geometry, inner) / volume : at_the_axis,
          .upper = area_at(geometry, outer) / volume,
          .volume = volume / spacing};
}

double volume_of(const Grid& grid, Geometry geometry, const Index3& cell) {
  if (geometry == Geometry::cartesian) return grid.cell_volume();
  return grid.cell_volume() * ring_at(grid, geometry, cell[grid.dimensions - 1]).volume;
}

}  // namespace brink::solver
