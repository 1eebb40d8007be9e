#pragma once

#include "jobs/flow/site/gauges.hpp"

namespace brink::jobs {

/// Where a run began, which may be a restart.
struct RunStart {
  double time = 0;
  Totals totals;
};

/// The keys of a run's summary that are about its flow. Collective.
Tree flow_summary(const Case& run_case, const Simulation& simulation, const RunStart& start,
                  const Gauges& gauges, const Communicator& ranks);

/// The same for a simulation that began afresh, and from which no sample has been taken.
Tree flow_summary(const Case& run_case, Simulation& simulation, const Totals& at_start,
                  const Communicator& ranks);

}  // namespace brink::jobs
