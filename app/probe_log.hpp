#pragma once

#include <string>

#include "app/case_file.hpp"
#include "app/invocation.hpp"
#include "app/restart.hpp"

namespace brink::app {

/// Keeps probes.csv, if the case has probes. Its functions are collective.
class ProbeLog {
 public:
  /// After a restart, the file opens with the rows that lead up to the snapshot.
  ProbeLog(Invocation& invocation, const Case& run_case, const Restart* restart);

  /// Appends the samples taken since the last call.
  void update(Simulation& simulation) const;

 private:
  io::Path path_;
  Communicator ranks_;
  int dimensions_;
  bool has_probes_;
};

}  // namespace brink::app
