// What is shown of a case and of its run. Every rank gets all of it.
#pragma once

#include <string>
#include <vector>

#include "brink/solver/simulation.hpp"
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
  std::vector<Index> layers;    ///< of each column, x fastest; empty for the whole block
  std::vector<double> offsets;  ///< if there are any, by how many cells the plane lies above those centres
  std::string where;            ///< for a caption, such as " in the cells at z = 1.5"

  static ShownCells layer(const Grid& grid, Index z);
  /// Those on the ground, or else the layer through the first burst or the middle.
  static ShownCells on_ground(const Case& site);
  /// The same, unless the case gives a height above the ground.
  static ShownCells of(const Case& site);
  [[nodiscard]] bool has(const Index3& cell) const {
    return layers.empty() ? block.contains(cell) : layers[cell[0] + block.cells[0] * cell[1]] == cell[2];
  }
  /// For each column, which shows one cell; NaN in a solid. Collective.
  [[nodiscard]] std::vector<double> values_in_plan(const Simulation& simulation, Quantity quantity,
                                                   const Communicator& ranks) const;
};

/// The sources and the probes, as a view places them.
std::vector<io::SiteMap::Mark> marks_of(const Case& site,
                                        const std::function<MapPoint(const Point&)>& place_of);

/// The largest of the sites' values in those cells, as seen with x across and that axis up, with their
/// solids.
io::SiteMap projection_of(const Case& site, const Sites& sites, const std::vector<double>& values,
                          const ShownCells& cells, int up);

/// The solids' cells, the bursts and the probes, as seen along each axis.
std::vector<View> layout_views(const Case& site);

/// The peak overpressure if it was tracked, and otherwise the pressure. Collective.
View pressure_view(const Case& run_case, const Simulation& simulation, const Communicator& ranks);

/// The solids' faces, with each tracked load and each harm in the gas beside each.
/// Collective.
io::Surface loaded_surface(const Case& site, const Simulation& simulation, const Communicator& ranks);

}  // namespace brink::jobs
