// What the run of a site hands on.
#pragma once

#include "brink/results.hpp"
#include "brink/solver/simulation.hpp"
#include "io/warn.hpp"
#include "jobs/deliverables/site_answer.hpp"
#include "jobs/flow/site/views.hpp"
#include "solver/loads/load_panels.hpp"

namespace brink::jobs {

struct RunDeliverables {
  SiteAnswer answer;
  Columns facades;  ///< Like the panels', it has no columns if there are none.
  Columns panels;
  solver::PanelSamples panel_pressures;
  std::optional<View> walls;

  /// Of a case that has a plan. Its warnings are grave. Collective.
  static RunDeliverables of(const Case& site, std::vector<NamedBuilding> named, const Simulation& simulation,
                            const Gauges& gauges, const Communicator& ranks, const Warn& warn);

  /// For each level of the contours, how far it reaches.
  [[nodiscard]] Tree levels_summary() const;
  /// The buildings whose loads a longer run could raise, but for those that are all of their solid.
  [[nodiscard]] io::Words unfinished() const;
  void add_tables(JobResult& result) const;
};

}  // namespace brink::jobs
