#include "geometry/thin_walls.hpp"

namespace brink::geometry {
namespace {

bool is_beside_thick_part(const Lattice& lattice, const Shape& shape, const Index3& cell, int axis) {
  Block pair{.offset = cell};
  pair.cells[axis] = 2;
  bool is_found = false;
  for_each_cell(lattice.grown(pair),
                [&](const Index3& other) { is_found = is_found || lattice.is_inside(shape, other); });
  return is_found;
}

bool is_open_path(const Lattice& lattice, const Shape& shape, const std::array<Index3, 4>& path) {
  for (int n = 0; n < 3; ++n) {
    if (lattice.is_inside(shape, path[n + 1]) ||
        shape.first_crossing(lattice.centre(path[n]), lattice.centre(path[n + 1]), lattice.resolution())) {
      return false;
    }
  }
  return true;
}

/// Whether the next row of cells leads round the shape, which then has only a corner here.
bool has_detour(const Lattice& lattice, const Shape& shape, const Index3& cell, int axis) {
  const Index3 next = moved(cell, axis, 1);
  for (int side = 0; side < 2 * lattice.dimensions(); ++side) {
    const int across = side / 2;
    const Index step = side % 2 == 0 ? -1 : 1;
    const std::array path{cell, moved(cell, across, step), moved(next, across, step), next};
    if (across != axis && lattice.has(path[1]) && is_open_path(lattice, shape, path)) return true;
  }
  return false;
}

/// A wall halfway between centres takes the cells on one side of it, whichever axis crosses it.
bool tie_goes_to_lower(const Point& normal, int axis) {
  return dot(normal, {1, 0.0137, 0.000171}) * normal[axis] >= 0;
}

}  // namespace

bool may_be_thin(const Lattice& lattice, const Shape& shape) {
  const std::optional<Point> centre = shape.centre_of_curvature();
  if (!centre) return true;
  const Grid& grid = lattice.grid();
  Index3 nearest{};
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const double cell = ((*centre)[axis] - grid.lower[axis]) / grid.spacing(axis);
    nearest[axis] = static_cast<Index>(std::clamp(cell, 0.0, static_cast<double>(grid.cells[axis] - 1)));
  }
  return !lattice.is_inside(shape, nearest);
}

std::optional<Index3> cell_to_seal(const Lattice& lattice, const Shape& shape, const Index3& cell, int axis) {
  const Index3 next = moved(cell, axis, 1);
  const Point lower = lattice.centre(cell);
  const Point upper = lattice.centre(next);
  const auto ahead = shape.first_crossing(lower, upper, lattice.resolution());
  if (!ahead) return std::nullopt;
  if (is_beside_thick_part(lattice, shape, cell, axis) && has_detour(lattice, shape, cell, axis)) {
    return std::nullopt;
  }
  const auto back = shape.first_crossing(upper, lower, lattice.resolution());
  if (!back) return cell;
  if (std::abs(ahead->share - back->share) < 1e-6)
    return tie_goes_to_lower(ahead->normal, axis) ? cell : next;
  return ahead->share < back->share ? cell : next;
}

}  // namespace brink::geometry
