// Files for ParaView. All values are point data.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "brink/field.hpp"
#include "io/files.hpp"
#include "io/named_array.hpp"

namespace brink::io {

/// A .vti file.
void write_vtk_image(const Path& path, const Grid& grid, const Arrays& arrays);

/// A .vtp file of points with 1 to 3 coordinates.
void write_vtk_points(const Path& path, const Table& points, const Arrays& arrays);

/// A .vtp file with the outline of each mask of 0 and 1; the array `label` holds the mask's position.
void write_vtk_outlines(const Path& path, const Grid& grid, const Arrays& masks, const std::string& label);

struct TimeStep {
  double time = 0;
  std::string file;
};

/// A .pvd file.
void write_vtk_series(const Path& path, const std::vector<TimeStep>& steps);

/// A picture as a data: URL. The pixels are red, green and blue bytes, bottom row first.
std::string png_url(int width, int height, std::span<const std::uint8_t> pixels);

}  // namespace brink::io
