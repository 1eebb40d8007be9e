// What is shown of a case and of its run. Every rank gets all of it.
#pragma once

#include <string>
#include <vector>

#include "io/grid/vtk.hpp"
#include "io/plot/site_map.hpp"
#include "jobs/flow/case_file.hpp"

namespace brink::jobs {

struct View {
  io::SiteMap map;
  std::string caption;
};

inline bool has_ground(const Problem& problem) {
  return problem.grid.dimensions == 3 && problem.boundaries[2][0].kind == BoundaryKind::wall;
}

/// The layer along z that is on the ground, which a solid may cover, or else through the first burst or the
/// middle.
Index layer_to_show(const Problem& problem);

/// The largest of a whole grid's values in a box of whole layers, as seen with x across and that axis up,
/// with its solids.
io::SiteMap projection_of(const Case& site, const std::vector<double>& values, const Block& layers, int up);

/// The solids' cells, the bursts and the probes, as seen along each axis.
std::vector<View> layout_views(const Case& site);

/// The peak overpressure if it was tracked, and otherwise the pressure. Collective.
View pressure_view(const Case& run_case, const Simulation& simulation, const Communicator& ranks);

/// The solids' faces, with the peak and the impulse in the gas beside each. Collective.
io::Surface loaded_surface(const Problem& problem, const Simulation& simulation, const Communicator& ranks);

}  // namespace brink::jobs
