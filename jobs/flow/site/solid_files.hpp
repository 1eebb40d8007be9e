// Solids from meshes and maps.
#pragma once

#include <memory>

#include "brink/solid.hpp"
#include "io/config/entry.hpp"

namespace brink::jobs {

struct SolidFile {
  io::Path path;
  bool is_map = false;
  std::shared_ptr<const Shape> shape;
  io::Words warnings;
};

/// Reads a solid's `file` and the keys that go with it. The latest shapes are kept, because a study reads its
/// case once for each member.
SolidFile read_solid_file(const io::Entry& entry, int dimensions);

}  // namespace brink::jobs
