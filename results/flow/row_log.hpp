#pragma once

#include <string>

#include "jobs/flow/run_plan.hpp"
#include "results/destination.hpp"

namespace brink::results {

/// Keeps a CSV file that grows with a run, such as probes.csv. Its functions are collective.
class RowLog {
 public:
  /// The first column is the time; if there is no other, there is no file. After a restart, the file opens
  /// with the rows that lead up to the snapshot. `subjects` is what the other columns are of, for a message.
  RowLog(std::string stem, const io::Words& columns, const char* subjects, const jobs::RunPlan& plan,
         Destination& to);

  void append(const Table& rows) const;

 private:
  std::string stem_;
  const Destination* to_;
};

}  // namespace brink::results
