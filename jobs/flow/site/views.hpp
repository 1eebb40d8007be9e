// What is shown of a case and of its run. Every rank gets all of it.
#pragma once

#include <string>
#include <vector>

#include "io/grid/vtk.hpp"
#include "io/plot/site_map.hpp"
#include "jobs/data/sites.hpp"
#include "jobs/flow/case_file.hpp"

namespace brink::jobs {

struct View {
  io::SiteMap map;
  std::string caption;
};

/// The cells that a map shows: some whole layers, or one cell of each column.
struct ShownCells {
  Block block;
  std::vector<Index> layers;  ///< of each column, x fastest; empty for the whole block
  std::string where;          ///< for a caption, such as " in the cells at z = 1.5"

  static ShownCells layer(const Grid& grid, Index z);
  /// Those on the ground, or else the layer through the first burst or the middle.
  static ShownCells of(const Case& site);
  [[nodiscard]] bool has(const Index3& cell) const {
    return layers.empty() ? block.contains(cell) : layers[cell[0] + block.cells[0] * cell[1]] == cell[2];
  }
};

/// The largest of the sites' values in those cells, as seen with x across and that axis up, with their
/// solids.
io::SiteMap projection_of(const Case& site, const Sites& sites, const std::vector<double>& values,
                          const ShownCells& cells, int up);

/// The solids' cells, the bursts and the probes, as seen along each axis.
std::vector<View> layout_views(const Case& site);

/// The peak overpressure if it was tracked, and otherwise the pressure. Collective.
View pressure_view(const Case& run_case, const Simulation& simulation, const Communicator& ranks);

/// The solids' faces, with the peak, the impulse and any other tracked load in the gas beside each.
/// Collective.
io::Surface loaded_surface(const Problem& problem, const Simulation& simulation, const Communicator& ranks);

}  // namespace brink::jobs
