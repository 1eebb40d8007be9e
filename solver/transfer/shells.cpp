#include "solver/transfer/shells.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "platform/device/portable.hpp"
#include "solver/domain/geometry.hpp"
#include "solver/domain/places.hpp"

namespace brink::solver {

Shell shell_like_box(const Point& away, const Point& widths, int dimensions) {
  const double distance = distance_between(away, {});
  double thickness_squared = 0;
  for (int axis = 0; axis < dimensions; ++axis)
    thickness_squared += square(widths[axis] * (distance > 0 ? away[axis] / distance : 1));
  const double half = std::sqrt(thickness_squared) / 2;
  return {.inner = std::max(0.0, distance - half), .outer = distance + half};
}

Shells::Shells(const Grid& grid, Geometry geometry, Profiles values)
    : grid_(grid), geometry_(geometry), values_(std::move(values)) {
  for (int variable = 0; variable < count; ++variable) {
    std::vector<double>& sums = within_[variable] = {0};
    for (Index n = 0; n < grid_.cells[0]; ++n)
      sums.push_back(sums.back() + values_[variable][n] * volume_of(grid_, geometry_, {n}));
  }
}

Shells::Values Shells::mean_between(double inner, double outer) const {
  const double volume = volume_between(geometry_, inner, outer);
  Shells::Values means{};
  for (int variable = 0; variable < count; ++variable)
    means[variable] = (within(variable, outer) - within(variable, inner)) / volume;
  return means;
}

double Shells::within(int variable, double radius) const {
  const double spacing = grid_.spacing(0);
  if (radius / spacing >= static_cast<double>(grid_.cells[0])) return within_[variable].back();
  const auto n = static_cast<Index>(radius / spacing);
  return within_[variable][n] +
         values_[variable][n] * volume_between(geometry_, static_cast<double>(n) * spacing, radius);
}

}  // namespace brink::solver
