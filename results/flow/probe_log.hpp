#pragma once

#include "jobs/flow/run_plan.hpp"
#include "results/destination.hpp"

namespace brink::results {

/// Keeps probes.csv, if the case has probes. Its functions are collective.
class ProbeLog {
 public:
  /// After a restart, the file opens with the rows that lead up to the snapshot.
  ProbeLog(const jobs::RunPlan& plan, Destination& to);

  void append(const Table& rows) const;

 private:
  const Destination* to_;
};

}  // namespace brink::results
