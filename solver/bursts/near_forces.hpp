// The force of a burst on a wall within a few cells of it comes and goes before the grid can show it. So it
// is summed over the wall from the burst alone, each part of which is taken to be reflected as a plane shock
// is.
#pragma once

#include <vector>

#include "brink/solver/simulation.hpp"
#include "solver/bursts/burst_start.hpp"

namespace brink::solver {

struct NearForce {
  Index solid = 0;
  double trust = 1;  ///< It falls to 0 for a wall so far away that the grid does better.
  std::vector<double> times;
  std::vector<Point> forces;

  /// Linear between the times.
  [[nodiscard]] Point at(double time) const;
};

/// One for each burst and each solid near it.
std::vector<NearForce> near_forces(const Problem& problem, const BurstStart& start);

/// The same for the buildings that have gauges of their own, each as if it were a solid. Those gauges stand
/// in place of the solids.
std::vector<NearForce> near_forces_on_buildings(const Problem& problem, const BurstStart& start);

/// The history before the bursts came onto the grid, at which time it was `then`.
std::vector<HistorySample> history_before(const HistorySample& then, const std::vector<NearForce>& forces);

}  // namespace brink::solver
