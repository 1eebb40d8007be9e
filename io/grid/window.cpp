#include "io/grid/window.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "platform/require.hpp"

namespace brink::io {
namespace {

/// Coordinates are often stored in single precision or with few digits.
constexpr double rounding_in_steps = 0.01;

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

/// Each coordinate within the window's bounds on that axis, with its position. The step is 0 for scattered
/// cells.
std::vector<std::pair<double, Index>> within(const Window& window, std::size_t d, const StoredAxis& axis,
                                             double step, bool in_degrees) {
  const double lower = window.is_bounded() ? window.lower[d] : -HUGE_VAL;
  double upper = window.is_bounded() ? window.upper[d] : HUGE_VAL;
  const bool wraps = in_degrees && d == 0 && window.is_bounded();
  if (wraps && upper < lower) upper = turned(upper, lower);
  std::vector<std::pair<double, Index>> kept;
  for (Index i = 0; i < std::ssize(axis.coordinates); ++i) {
    const double size = std::abs(axis.coordinates[i]);
    // A float is off by up to half a unit in its last place, and its seven printed digits by eight times
    // that.
    const double rounding = std::max(0x1p-24 * size, std::min(5e-7 * size, 0.05 * step));
    const double slack = std::max(1e-4 * step, axis.is_single ? rounding : 1e-12 * size);
    const double coordinate = wraps ? turned(axis.coordinates[i], lower - slack) : axis.coordinates[i];
    if (coordinate >= lower - slack && coordinate <= upper + slack) kept.emplace_back(coordinate, i);
  }
  if (kept.empty()) {
    const auto [least, most] = std::ranges::minmax(axis.coordinates);
    throw InputError(fmt::format("the window holds no cell along {}; the field's cells lie from {:g} to {:g}",
                                 axis_names[d], least, most));
  }
  return kept;
}

void require_suits(const Window& window, std::size_t axes) {
  require(!window.is_bounded() || (window.lower.size() == axes && window.upper.size() == axes),
          "the window's lower and upper each need {} number{}, one for each axis", axes,
          axes == 1 ? "" : "s");
}

}  // namespace

double mean_step(const std::vector<double>& axis) {
  return std::abs(axis.back() - axis.front()) /
         static_cast<double>(std::max<std::size_t>(axis.size() - 1, 1));
}

double turned(double longitude, double start) {
  return longitude - 360 * std::floor((longitude - start) / 360);
}

std::vector<StoredAxis> axes_of(const Grid& grid) {
  std::vector<StoredAxis> axes(grid.dimensions);
  for (int d = 0; d < grid.dimensions; ++d) {
    for (Index i = 0; i < grid.cells[d]; ++i) axes[d].coordinates.push_back(grid.centre({i, i, i})[d]);
  }
  return axes;
}

Crop Window::crop(const std::vector<StoredAxis>& axes, bool in_degrees) const {
  require_suits(*this, axes.size());
  Crop result{.axes = std::vector<std::vector<double>>(axes.size())};
  Point spacings{};
  for (std::size_t d = 0; d < axes.size(); ++d) {
    const double step = mean_step(axes[d].coordinates);
    auto kept = within(*this, d, axes[d], step, in_degrees);
    std::ranges::sort(kept);
    const auto repeats = std::ranges::unique(kept, {}, &std::pair<double, Index>::first);
    kept.erase(repeats.begin(), repeats.end());
    if (in_degrees && d == 0) {  // some global files repeat their first meridians at the end
      const double full_turn = kept.front().first + 360 - rounding_in_steps * step;
      std::erase_if(kept, [&](const auto& entry) { return entry.first > full_turn; });
    }
    result.positions[d].clear();
    for (const auto& [coordinate, position] : kept) {
      result.axes[d].push_back(coordinate);
      result.positions[d].push_back(position);
    }
    spacings[d] = axes[d].coordinates.size() > 1 ? step : 1;
  }
  result.grid = grid_of(result.axes, spacings);
  return result;
}

std::vector<Index> Window::filter(std::vector<StoredAxis>& axes, bool in_degrees) const {
  require_suits(*this, axes.size());
  std::vector<std::size_t> axes_passed(axes.front().coordinates.size());
  for (std::size_t d = 0; d < axes.size(); ++d) {
    for (const auto& [coordinate, cell] : within(*this, d, axes[d], 0, in_degrees)) {
      axes[d].coordinates[cell] = coordinate;
      ++axes_passed[cell];
    }
  }
  std::vector<Index> cells;
  for (Index cell = 0; cell < std::ssize(axes_passed); ++cell) {
    if (axes_passed[cell] == axes.size()) cells.push_back(cell);
  }
  require(!cells.empty(), "the window holds no cell");
  return cells;
}

}  // namespace brink::io
