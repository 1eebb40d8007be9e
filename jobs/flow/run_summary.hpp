#pragma once

#include "brink/solver/simulation.hpp"
#include "brink/tree.hpp"
#include "jobs/flow/case_file.hpp"

namespace brink::jobs {

/// Where a run began, which may be a restart.
struct RunStart {
  double time = 0;
  Totals totals;
};

/// The keys of a run's summary that are about its flow. Collective.
Tree flow_summary(const Case& run_case, const Simulation& simulation, const RunStart& start,
                  const Gauges& gauges, const Communicator& ranks);

}  // namespace brink::jobs
