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

/// The array that hides an image's cells where it is not 0. It is stored as bytes, as VTK requires.
inline constexpr const char* hidden_cells = "vtkGhostType";

inline const char* vtk_type_of(const NamedArray& array) {
  return array.name == hidden_cells ? "UInt8" : "Float64";
}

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

/// Sides of a grid's cells, with a value on each.
struct Surface {
  struct Face {
    Index3 cell;
    int side;  ///< x lower, x upper, y lower and so on
  };

  std::vector<Face> faces;
  Arrays arrays;
};

/// A .vtp file of quadrilaterals that face their cells; of lines in 2D, and of points in 1D.
void write_vtk_surface(const Path& path, const Grid& grid, const Surface& surface);

/// A .vtp file with the outline of each mask of 0 and 1; the array `label` holds the mask's number, or
/// its position if there are none.
void write_vtk_outlines(const Path& path, const Grid& grid, const Arrays& masks, const std::string& label,
                        const std::vector<double>& numbers = {});

}  // namespace brink::io
