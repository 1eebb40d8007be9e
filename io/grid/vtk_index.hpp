// The small XML files that tie .vti files together: .pvti over ranks, and .pvd over time.
#pragma once

#include <vector>

#include "brink/communicator.hpp"
#include "brink/field.hpp"
#include "io/files.hpp"
#include "io/named_array.hpp"

namespace brink::io {

/// A rank's piece of a .pvti file, relative to that file's folder.
Path piece_name(const Path& path, std::size_t rank);

/// A .pvti file, and each rank's piece in a folder named after it. Collective.
void write_vtk_pieces(const Path& path, const Grid& grid, const Block& piece, const Arrays& arrays,
                      const Communicator& ranks);

/// The files that a .pvti file names.
std::vector<Path> read_vtk_pieces(const Path& path);

struct TimeStep {
  double time = 0;
  Path file;
};

/// A .pvd file. It names the steps' files relative to itself.
void write_vtk_series(const Path& path, const std::vector<TimeStep>& steps);

/// Adds a step to one that this process has written, in a time that does not grow with its length.
void extend_vtk_series(const Path& path, const TimeStep& step);

/// Empty if there is no such file.
std::vector<TimeStep> read_vtk_series(const Path& path);

}  // namespace brink::io
