#include "jobs/flow/case_grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "jobs/names.hpp"
#include "jobs/shared_blocks.hpp"

namespace brink::jobs {
namespace {

/// A wall at order 9 needs this many.
constexpr double fewest_along_an_axis = 5;

double cells_along(const Grid& grid, int axis, double spacing) {
  constexpr double rounding = 1e-9;
  return std::max(fewest_along_an_axis,
                  std::ceil((grid.upper[axis] - grid.lower[axis]) / spacing * (1 - rounding)));
}

}  // namespace

double longest_side(const Grid& grid) {
  double longest = 0;
  for (int axis = 0; axis < grid.dimensions; ++axis)
    longest = std::max(longest, grid.upper[axis] - grid.lower[axis]);
  return longest;
}

Grid with_spacing(Grid grid, double spacing) {
  for (int axis = 0; axis < grid.dimensions; ++axis)
    grid.cells[axis] = static_cast<Index>(cells_along(grid, axis, spacing));
  return grid;
}

double cell_count(const Grid& grid, double spacing) {
  double count = 1;
  for (int axis = 0; axis < grid.dimensions; ++axis) count *= cells_along(grid, axis, spacing);
  return count;
}

bool gives_cells(const io::Entry& entry) {
  return entry["cells"].present() || entry["spacing"].present();
}

Grid read_case_grid(const io::Entry& entry) {
  const io::Words keys{"cells", "spacing", "lower", "upper", "geometry"};
  entry.allow(keys);
  const io::Entry cells = entry["cells"];
  const io::Entry spacing = entry["spacing"];
  // One from the command line replaces the other.
  if (cells.present() && spacing.present() && cells.is_from_command_line() == spacing.is_from_command_line())
    spacing.fail("cells already sets the spacing; give one of the two");
  if (cells.present() && !spacing.is_from_command_line()) return read_grid(entry, keys);

  const std::size_t dimensions = entry["lower"].items().size();
  if (dimensions < 1 || dimensions > 3) entry["lower"].fail("needs 1 to 3 entries, one for each axis");
  const Grid box = with_corners(entry, {.dimensions = static_cast<int>(dimensions)});
  const double width = spacing.present() ? spacing.number(io::positive) : longest_side(box) / 64;
  entry.stop_if_faulty();
  if (const double count = cell_count(box, width); count > most_cells)
    spacing.fail(fmt::format("{:.3g} cells are more than any machine holds", count));
  return with_spacing(box, width);
}

Geometry read_geometry(const io::Entry& entry, const Grid& grid) {
  const Geometry geometry = entry["geometry"].choice(geometry_names, Geometry::cartesian);
  if (geometry == Geometry::cartesian) return geometry;
  const int dimensions = geometry == Geometry::axisymmetric ? 2 : 1;
  if (grid.dimensions != dimensions) {
    entry["geometry"].fail(fmt::format(
        "this needs a {}D grid; cylindrical and spherical are for 1D, and axisymmetric for 2D", dimensions));
  }
  if (grid.lower[dimensions - 1] < 0)
    entry["lower"].fail(
        fmt::format("{} is the radius, so it cannot be negative", axis_names[dimensions - 1]));
  return geometry;
}

}  // namespace brink::jobs
