// What solids look like from a grid. Every answer depends on its arguments alone, so all ranks agree.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "brink/field.hpp"
#include "brink/solid.hpp"

namespace brink::geometry {

/// 0 for gas, and otherwise 1 + the position of the solid in the list.
using Owner = std::uint16_t;

/// The solid that is drawn in each cell of a block within the grid, x fastest: the first that holds its
/// centre, or a thin wall that passes nearer to it than to the next. The flow itself sees CutCells.
std::vector<Owner> owners_of(const Grid& grid, std::span<const Solid> solids, const Block& block);

/// The solid that a point lies strictly inside; a point on a surface (within ~1e-6 of a cell) is in none.
/// A face that lies on a side of the grid is no surface, because no gas touches it.
std::optional<Index> solid_holding(const Grid& grid, std::span<const Solid> solids, const Point& point);

/// The points of gas that stand for a place. That is the place itself, or the nearest gas if it lies a little
/// within a solid, or the gas on each side if it lies on a thin wall. There are none for a place deep in a
/// solid.
std::vector<Point> standpoints(const Grid& grid, std::span<const Solid> solids, const Point& place);

/// For a place on a thin wall, one that is clear of it on the side that faces most nearly that way. Any other
/// stays as it is.
Point standpoint_facing(const Grid& grid, std::span<const Solid> solids, const Point& place,
                        const Point& direction);

/// Whether no solid's surface lies between the two; `from` may lie on a surface.
bool is_in_sight(const Grid& grid, std::span<const Solid> solids, const Point& from, const Point& to);

}  // namespace brink::geometry
