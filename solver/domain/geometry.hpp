#pragma once

#include <vector>

#include "brink/solver/problem.hpp"
#include "solver/physics/radial_cells.hpp"

namespace brink::solver {

/// The area of the surface at that radius: for each unit of length on a cylindrical or axisymmetric grid, and
/// 1 on a Cartesian one.
double area_at(Geometry geometry, double radius);
/// The volume between two radii, in the same units.
double volume_between(Geometry geometry, double inner, double outer);

/// The radius within which there is that volume.
double radius_holding(Geometry geometry, double volume);

/// Of the cells at that position along the grid's last axis.
Ring ring_at(const Grid& grid, Geometry geometry, Index position);
double volume_of(const Grid& grid, Geometry geometry, const Index3& cell);

/// Whether that side lies at radius 0.
inline bool is_on_axis(const Grid& grid, Geometry geometry, int side) {
  return geometry != Geometry::cartesian && side == 2 * (grid.dimensions - 1) && grid.lower[side / 2] == 0;
}

}  // namespace brink::solver
