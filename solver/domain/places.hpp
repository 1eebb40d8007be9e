// The gas at a probe or a burst.
#pragma once

#include <optional>
#include <string_view>

#include "solver/domain/solid_map.hpp"

namespace brink::solver {

/// The cell that holds a point, or the nearest within the grid.
Index3 cell_holding(const Grid& grid, const Point& point);

/// Those from the cell that holds one point to the cell that holds another.
Block cells_between(const Grid& grid, const Point& lower, const Point& upper);

/// A point in the gas, and the cells that tell of it.
struct Standpoint {
  Point point{};
  Index3 cell{};  ///< the nearest cell of gas that it can see
  /// Which of the cells whose centres surround it are of gas and in sight, with x fastest.
  std::array<bool, 8> sees_corner{};
};

/// The first of the cells whose centres surround a point, which may lie past the grid's side.
Index3 corner_below(const Grid& grid, const Point& point);

/// One, or one for each side of a thin wall on which the place lies, nearest first. Throws InputError about
/// `what`, such as "a probe", if it is inside a solid or has no cell of gas within two of its own.
std::vector<Standpoint> standpoints_at(const Problem& problem, const Point& place, std::string_view what,
                                       const std::shared_ptr<const CutCells>& known = nullptr);

/// Throws as that does, but needs no cut cells for a place that sees the centre of a cell of plain gas.
void require_gas_at(const Problem& problem, const Point& place, std::string_view what);

/// The cell of the nearest standpoint. It throws too if two are equally near.
Index3 gas_cell_for(const Problem& problem, const Point& place, std::string_view what,
                    const std::shared_ptr<const CutCells>& known = nullptr);

struct SurfacePoint {
  Point point;
  Point normal;  ///< into the solid
};

/// Where a wall lies, as seen straight on from a point in its cell's gas or on it. None if it is missed.
std::optional<SurfacePoint> surface_along(const Problem& problem, const geometry::WallPatch& wall,
                                          const Point& from);

/// For each cell of a box, whether a path of allowed cells leads there from one of the first, through no
/// wall.
std::vector<char> cells_reached(const CutCells& cut, const Block& box, std::vector<Index3> starts,
                                const std::function<bool(const Index3&)>& is_allowed);

}  // namespace brink::solver
