// Triangles from the files that CAD programs export. VTK's readers are not used: they round to single
// precision, which is half a metre at map coordinates.
#pragma once

#include <vector>

#include "brink/solids.hpp"
#include "io/files.hpp"

namespace brink::io {

inline constexpr double largest_mesh_bytes = 2e9;

// Both throw InputError, naming the file, if it is damaged, cut short, empty or too large.

/// Binary or ASCII.
std::vector<Triangle> read_stl(const Path& path);
/// Faces with more than three corners are cut into triangles.
std::vector<Triangle> read_obj(const Path& path);

}  // namespace brink::io
