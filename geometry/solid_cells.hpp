// What solids look like from a grid. Every answer depends on its arguments alone, so all ranks agree.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "brink/field.hpp"
#include "brink/solid.hpp"

namespace brink::geometry {

/// 0 for gas, and otherwise 1 + the position of the solid in the list.
using Owner = std::uint16_t;

/// For each cell of a block that lies within the grid, x fastest.
std::vector<Owner> owners_of(const Grid& grid, std::span<const Solid> solids, const Block& block);

struct WallPatch {
  bool is_aligned = true;  ///< flat, with its normal along a grid axis
  double share = 0.5;      ///< of the way from the gas cell's centre to the solid cell's, in [0, 1]
  Point normal{};          ///< unit, into the gas, within the grid's dimensions
  std::array<Point, 3>
      curvature{};  ///< the shape operator grad n, symmetric, tangential; 1/R for a convex sphere
};

/// Between a gas cell and its solid neighbour beyond `side` (0 = x lower, 1 = x upper, 2 = y lower ...).
WallPatch wall_beside(const Grid& grid, std::span<const Solid> solids, const Index3& gas_cell, int side);

/// The solid that a point lies strictly inside; a point on a surface (within ~1e-6 of a cell) is in none.
/// A face that lies on a side of the grid is no surface, because no gas touches it.
std::optional<Index> solid_holding(const Grid& grid, std::span<const Solid> solids, const Point& point);

/// Whether no solid's surface lies between the two; `from` may lie on a surface.
bool is_in_sight(const Grid& grid, std::span<const Solid> solids, const Point& from, const Point& to);

}  // namespace brink::geometry
