#include "solver/domain/places.hpp"

#include <algorithm>
#include <cmath>

#include "brink/solids.hpp"
#include "geometry/lattice.hpp"
#include "geometry/vectors.hpp"
#include "platform/require.hpp"
#include "solver/problem.hpp"

namespace brink::solver {
namespace {

/// The cells of gas that can be seen from around a place.
class Outlook {
 public:
  Outlook(const Problem& problem, const Point& place, const std::shared_ptr<const CutCells>& known)
      : problem_(&problem),
        lattice_(problem.grid),
        near_(lattice_.widened({.offset = cell_holding(problem.grid, place)}, 2)) {
    if (problem.solids.empty()) return;
    const auto is_drawn = [](Owner owner) { return owner != 0; };
    const Block wider = lattice_.widened(near_, 1).overlap(problem.grid.whole());
    // No cell is drawn for a thin wall between a side of the grid and the first centres.
    const bool is_at_side = near_.overlap(problem.grid.whole()) != near_;
    if (is_at_side || std::ranges::any_of(geometry::owners_of(problem.grid, problem.solids, wider), is_drawn))
      cut_ = cut_cells_over(problem, near_, known);
  }

  [[nodiscard]] std::optional<Standpoint> from(const Point& point) const {
    const Grid& grid = problem_->grid;
    std::optional<Standpoint> found;
    double least = HUGE_VAL;
    geometry::for_each_cell(near_, [&](const Index3& cell) {
      if (!(cut_ ? cut_->has(cell) : lattice_.has(cell))) return;
      const double away = distance_between(point, grid.centre(cell));
      if (away >= least || !sees(point, cell)) return;
      least = away;
      found = {.point = point, .cell = lattice_.wrapped(cell)};
    });
    const Block corners{.offset = corner_below(grid, point), .cells = {2, 2, 2}};
    for (int n = 0; found && n < 1 << grid.dimensions; ++n) {
      Index3 cell = corners.cell(n);
      for (int axis = 0; axis < grid.dimensions; ++axis) {
        if (!is_periodic(*problem_, axis))
          cell[axis] = std::clamp<Index>(cell[axis], 0, grid.cells[axis] - 1);
      }
      found->sees_corner[n] = sees(point, cell);
    }
    return found;
  }

 private:
  [[nodiscard]] bool sees(const Point& point, const Index3& cell) const {
    if (!cut_) return true;
    if (cut_->owner(cell) != 0) return false;
    using geometry::operator+;
    using geometry::operator-;
    const GasVolume* const volume = cut_->volume(cell);
    const Point inner = lattice_.centre(cell) + lattice_.scaled(volume != nullptr ? volume->inner : Point{});
    // Across a periodic side, a wall may stand at either end of the grid.
    const Point period = lattice_.centre(lattice_.wrapped(cell)) - lattice_.centre(cell);
    return geometry::is_in_sight(problem_->grid, problem_->solids, point, inner) &&
           (lattice_.has(cell) ||
            geometry::is_in_sight(problem_->grid, problem_->solids, point + period, inner + period));
  }

  const Problem* problem_;
  geometry::Lattice lattice_;
  Block near_;
  std::shared_ptr<const CutCells> cut_;  ///< null if no solid comes near
};

}  // namespace

Index3 cell_holding(const Grid& grid, const Point& point) {
  Index3 cell{};
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const double position = std::floor((point[axis] - grid.lower[axis]) / grid.spacing(axis));
    cell[axis] = static_cast<Index>(std::clamp(position, 0.0, static_cast<double>(grid.cells[axis] - 1)));
  }
  return cell;
}

Block cells_between(const Grid& grid, const Point& lower, const Point& upper) {
  Block block{.offset = cell_holding(grid, lower)};
  const Index3 last = cell_holding(grid, upper);
  for (int axis = 0; axis < 3; ++axis) block.cells[axis] = last[axis] + 1 - block.offset[axis];
  return block;
}

Index3 corner_below(const Grid& grid, const Point& point) {
  Index3 cell{};
  for (int axis = 0; axis < grid.dimensions; ++axis)
    cell[axis] = static_cast<Index>(std::floor((point[axis] - grid.lower[axis]) / grid.spacing(axis) - 0.5));
  return cell;
}

std::vector<Standpoint> standpoints_at(const Problem& problem, const Point& place, std::string_view what,
                                       const std::shared_ptr<const CutCells>& known) {
  const Grid& grid = problem.grid;
  const Outlook outlook(problem, place, known);
  std::vector<Standpoint> found;
  for (const Point& point : geometry::standpoints(grid, problem.solids, place)) {
    if (const std::optional<Standpoint> standpoint = outlook.from(point)) found.push_back(*standpoint);
  }
  if (!found.empty()) return found;
  if (const auto holder = geometry::solid_holding(grid, problem.solids, place)) {
    throw InputError(fmt::format("{} at {} lies inside the solid '{}'", what, describe_point(grid, place),
                                 problem.solids[*holder].name));
  }
  throw InputError(fmt::format("{} at {} lies in a gap between solids that is too narrow for the cells", what,
                               describe_point(grid, place)));
}

void require_gas_at(const Problem& problem, const Point& place, std::string_view what) {
  const Grid& grid = problem.grid;
  const Block near = geometry::Lattice(grid).grown({.offset = cell_holding(grid, place)});
  const std::vector<Owner> drawn = geometry::owners_of(grid, problem.solids, near);
  for (const Point& point : geometry::standpoints(grid, problem.solids, place)) {
    for (Index n = 0; n < near.size(); ++n) {
      if (drawn[n] == 0 && geometry::is_in_sight(grid, problem.solids, point, grid.centre(near.cell(n))))
        return;
    }
  }
  standpoints_at(problem, place, what);
}

Index3 gas_cell_for(const Problem& problem, const Point& place, std::string_view what,
                    const std::shared_ptr<const CutCells>& known) {
  const std::vector<Standpoint> sides = standpoints_at(problem, place, what, known);
  const auto distance_to = [&](std::size_t side) { return distance_between(sides[side].point, place); };
  require(sides.size() == 1 || distance_to(1) - distance_to(0) > 1e-5 * problem.grid.smallest_spacing(),
          "{} at {} lies exactly on a thin wall; move it a little to the side that you mean", what,
          describe_point(problem.grid, place));
  return sides.front().cell;
}

std::optional<SurfacePoint> surface_along(const Problem& problem, const geometry::WallPatch& wall,
                                          const Point& from) {
  using namespace geometry;
  const Grid& grid = problem.grid;
  Point way{};
  for (int axis = 0; axis < grid.dimensions; ++axis) way[axis] = wall.area[axis] / grid.spacing(axis);
  if (way == Point{}) return {};
  const Point start = from - 0.01 * grid.smallest_spacing() * unit(way);
  const Point end = from + 2 * largest_spacing(grid) * unit(way);
  const Shape& shape = *problem.solids[wall.owner - 1].shape;
  if (shape.contains(start, 0)) return {};
  const auto crossing = shape.first_crossing(start, end, {grid.dimensions, grid.smallest_spacing()});
  if (!crossing) return {};
  const Point normal = flattened(crossing->normal, grid.dimensions);
  return SurfacePoint{between(start, end, crossing->share),
                      std::copysign(1.0, dot(normal, way)) * unit(normal)};
}

std::vector<char> cells_reached(const CutCells& cut, const Block& box, std::vector<Index3> starts,
                                const std::function<bool(const Index3&)>& is_allowed) {
  std::vector<char> is_reached(box.size());
  while (!starts.empty()) {
    const Index3 cell = starts.back();
    starts.pop_back();
    if (!box.contains(cell) || !cut.has(cell) || is_reached[box.number(cell)] != 0 || !is_allowed(cell))
      continue;
    is_reached[box.number(cell)] = 1;
    for (int side = 0; side < 6; ++side) {
      if (!cut.is_walled(cell, side)) starts.push_back(moved(cell, side / 2, outward(side)));
    }
  }
  return is_reached;
}

}  // namespace brink::solver
