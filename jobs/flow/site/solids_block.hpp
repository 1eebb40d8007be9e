// The `solids` block of a case file, with its `crs`.
#pragma once

#include <vector>

#include "io/config/job_reader.hpp"
#include "jobs/flow/site/layout.hpp"

namespace brink::jobs {

struct CaseSolids {
  std::vector<Solid> solids;  ///< those that are enabled, with any terrain first
  SiteLayout layout;
  std::vector<Index> meshes;    ///< the positions of those that are meshes, and not terrain
  std::vector<io::Path> files;  ///< those that were read
  io::Words warnings;
};

/// Fails for a solid that takes no cell of the grid, or every cell.
CaseSolids read_solids(io::JobReader& job, const Grid& grid);

std::shared_ptr<const Shape> read_box(const io::Entry& box, int dimensions);
std::shared_ptr<const Shape> read_sphere(const io::Entry& sphere, int dimensions);

}  // namespace brink::jobs
