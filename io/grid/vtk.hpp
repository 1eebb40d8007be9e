// Files for ParaView. An image's cells are the grid's, and its values are cell data.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "brink/field.hpp"
#include "io/files.hpp"
#include "io/grid/raster.hpp"
#include "io/named_array.hpp"

namespace brink::io {

/// A .vti file.
void write_vtk_image(const Path& path, const Grid& grid, const Arrays& arrays);
void write_vtk_image(const Path& path, const Grid& grid, const Block& block, const Arrays& arrays);

/// A scalar of a .vti or .pvti file, from its point data or its cell data. Axes of one point are left out,
/// and what VTK hides or marks as invalid is NaN.
Raster read_vtk_image(const Path& path, const std::string& variable, const Window& window = {});

/// The first and last corner of its cells along each axis. The image is flat along those that the grid lacks.
std::array<int, 6> vtk_extent(const Grid& grid, const Block& block);
Point vtk_origin(const Grid& grid);

/// A .vtp file of points with 1 to 3 coordinates.
void write_vtk_points(const Path& path, const Table& points, const Arrays& arrays);

/// A .vtp file with the outline of each mask of 0 and 1; the array `label` holds the mask's position.
void write_vtk_outlines(const Path& path, const Grid& grid, const Arrays& masks, const std::string& label);

}  // namespace brink::io
