#include "io/grid/raster.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "platform/require.hpp"

namespace brink::io {
namespace {

/// Coordinates are often stored in single precision or with few digits.
constexpr double rounding_in_steps = 0.01;

double mean_step(const std::vector<double>& axis) {
  return std::abs(axis.back() - axis.front()) /
         static_cast<double>(std::max<std::size_t>(axis.size() - 1, 1));
}

/// `spacings` serve for axes of one cell.
std::optional<Grid> grid_of(const std::vector<std::vector<double>>& axes, const Point& spacings) {
  Grid grid{.dimensions = static_cast<int>(axes.size())};
  for (int d = 0; d < grid.dimensions; ++d) {
    const std::vector<double>& axis = axes[d];
    const double step = axis.size() > 1 ? mean_step(axis) : spacings[d];
    for (std::size_t i = 0; i < axis.size(); ++i) {
      if (std::abs(axis.front() + static_cast<double>(i) * step - axis[i]) > rounding_in_steps * step)
        return std::nullopt;
    }
    grid.cells[d] = std::ssize(axis);
    grid.lower[d] = axis.front() - step / 2;
    grid.upper[d] = axis.back() + step / 2;
  }
  return grid;
}

/// The longitude that is the same meridian and lies in the turn that begins at `start`.
double turned(double longitude, double start) {
  return longitude - 360 * std::floor((longitude - start) / 360);
}

/// The coordinates within the bounds, ascending and distinct, each with its position on the axis.
std::vector<std::pair<double, Index>> within(const std::vector<double>& axis, double lower, double upper,
                                             bool wraps) {
  const double slack = 1e-4 * mean_step(axis);  // a centre on a bound is inside
  wraps = wraps && std::isfinite(lower);
  if (wraps && upper < lower) upper = turned(upper, lower);
  std::vector<std::pair<double, Index>> kept;
  for (Index i = 0; i < std::ssize(axis); ++i) {
    const double coordinate = wraps ? turned(axis[i], lower - slack) : axis[i];
    if (coordinate >= lower - slack && coordinate <= upper + slack) kept.emplace_back(coordinate, i);
  }
  std::ranges::sort(kept);
  const auto repeats = std::ranges::unique(kept, {}, &std::pair<double, Index>::first);
  kept.erase(repeats.begin(), repeats.end());
  return kept;
}

}  // namespace

Raster Raster::of(Field field) {
  Raster raster{.axes = std::vector<std::vector<double>>(field.grid.dimensions),
                .grid = field.grid,
                .values = std::move(field.values)};
  for (int d = 0; d < field.grid.dimensions; ++d) {
    for (Index i = 0; i < field.grid.cells[d]; ++i) raster.axes[d].push_back(field.grid.centre({i, i, i})[d]);
  }
  return raster;
}

Block Raster::shape() const {
  Block block;
  for (std::size_t d = 0; d < axes.size(); ++d) block.cells[d] = std::ssize(axes[d]);
  return block;
}

Raster Raster::window(std::span<const double> lower, std::span<const double> upper) const {
  Raster result{.axes = std::vector<std::vector<double>>(axes.size()), .in_degrees = in_degrees};
  std::array<std::vector<Index>, 3> positions{{{0}, {0}, {0}}};
  Point spacings{};
  for (std::size_t d = 0; d < axes.size(); ++d) {
    positions[d].clear();
    for (const auto& [coordinate, position] : within(axes[d], lower[d], upper[d], in_degrees && d == 0)) {
      result.axes[d].push_back(coordinate);
      positions[d].push_back(position);
    }
    require(!positions[d].empty(), "holds no cell along {}; the field's cells lie from {:g} to {:g}",
            axis_names[d], axes[d].front(), axes[d].back());
    spacings[d] = axes[d].size() > 1 ? mean_step(axes[d]) : 1;
  }
  result.grid = grid_of(result.axes, spacings);
  const Block whole = shape();
  for (const Index k : positions[2]) {
    for (const Index j : positions[1]) {
      for (const Index i : positions[0]) result.values.push_back(values[whole.number({i, j, k})]);
    }
  }
  return result;
}

bool Raster::is_masked_at(std::span<const double> point) const {
  Index3 cell{};
  for (std::size_t d = 0; d < axes.size(); ++d) {
    const std::vector<double>& axis = axes[d];
    const double margin = mean_step(axis) / 2;
    const double coordinate = in_degrees && d == 0 ? turned(point[d], axis.front() - margin) : point[d];
    if (coordinate < axis.front() - margin || coordinate > axis.back() + margin) return false;
    Index i = std::ranges::lower_bound(axis, coordinate) - axis.begin();
    if (i == std::ssize(axis) || (i > 0 && coordinate - axis[i - 1] < axis[i] - coordinate)) --i;
    cell[d] = i;
  }
  return !std::isfinite(values[shape().number(cell)]);
}

}  // namespace brink::io
