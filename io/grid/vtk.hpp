// Files for ParaView. All values are point data.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "brink/field.hpp"
#include "io/files.hpp"
#include "io/named_array.hpp"

namespace brink::io {

/// A .vti file.
void write_vtk_image(const Path& path, const Grid& grid, const Arrays& arrays);
void write_vtk_image(const Path& path, const Grid& grid, const Block& block, const Arrays& arrays);

/// A scalar of a .vti or .pvti file, from its point data or its cell data. Axes of one point are left out.
Field read_vtk_image(const Path& path, const std::string& variable);

/// The first and last point along each axis.
std::array<int, 6> vtk_extent(const Block& block);

/// A .vtp file of points with 1 to 3 coordinates.
void write_vtk_points(const Path& path, const Table& points, const Arrays& arrays);

/// A .vtp file with the outline of each mask of 0 and 1; the array `label` holds the mask's position.
void write_vtk_outlines(const Path& path, const Grid& grid, const Arrays& masks, const std::string& label);

}  // namespace brink::io
