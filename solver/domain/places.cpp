#include "solver/domain/places.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/lattice.hpp"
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
    const auto is_drawn = [](Owner owner) { return owner != 0; };
    const Block wider = lattice_.widened(near_, 1).overlap(problem.grid.whole());
    const bool wraps =
        near_.overlap(problem.grid.whole()) != near_ && has_side(problem, BoundaryKind::periodic);
    if (wraps || std::ranges::any_of(geometry::owners_of(problem.grid, problem.solids, wider), is_drawn))
      cut_ = cut_cells_over(problem, near_, known);
  }

  [[nodiscard]] std::optional<Standpoint> from(const Point& point) const {
    const Grid& grid = problem_->grid;
    std::optional<Standpoint> found;
    double least = HUGE_VAL;
    geometry::for_each_cell(near_.overlap(grid.whole()), [&](const Index3& cell) {
      const double away = distance_between(point, grid.centre(cell));
      if (away >= least || !sees(point, cell)) return;
      least = away;
      found = {.point = point, .cell = cell};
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
    if (!lattice_.has(cell)) return true;
    const GasVolume* const volume = cut_->volume(cell);
    const Point inner = geometry::operator+(lattice_.centre(cell),
                                            lattice_.scaled(volume != nullptr ? volume->inner : Point{}));
    return geometry::is_in_sight(problem_->grid, problem_->solids, point, inner);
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
  return standpoints_at(problem, place, what, known).front().cell;
}

}  // namespace brink::solver
