// A run's loads by facade, by building and by panel. Every rank gets all of them.
#pragma once

#include "brink/solver/simulation.hpp"
#include "jobs/deliverables/site_answer.hpp"
#include "solver/loads/wall_sensors.hpp"

namespace brink::jobs {

struct WallTables {
  /// Those that gas touches, and any other that lies wholly in the grid, which has no loads.
  std::vector<NamedBuilding> listed;
  Columns buildings;
  Columns facades;
  Columns panels;  ///< with no columns if there are none
};

/// The plan gives the distances. Collective.
WallTables wall_tables(const Case& site, const std::vector<NamedBuilding>& named, const SitePlan& plan,
                       const solver::WallSensors& sensors, const Gauges& gauges, const Communicator& ranks);

/// P1, P2 and so on.
io::Words panel_names(Index count);

}  // namespace brink::jobs
