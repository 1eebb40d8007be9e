// The `solids` block of a case file.
#pragma once

#include <vector>

#include "brink/field.hpp"
#include "brink/solid.hpp"
#include "io/config/entry.hpp"

namespace brink::jobs {

struct CaseSolids {
  std::vector<Solid> solids;
  std::vector<io::Path> files;  ///< those that were read
  io::Words warnings;
};

/// Fails for a solid that takes no cell of the grid, or every cell.
CaseSolids read_solids(const io::Entry& entry, const Grid& grid);

}  // namespace brink::jobs
