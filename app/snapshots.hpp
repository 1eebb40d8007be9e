#pragma once

#include <string>
#include <vector>

#include "app/case_file.hpp"
#include "io/hdf5.hpp"
#include "io/vtk.hpp"

namespace brink::app {

/// Writes a run's numbered snapshots, and keeps fields.pvd up to date with them.
class SnapshotSeries {
 public:
  /// The case must outlive the series.
  SnapshotSeries(const Case& run_case, std::string resolved_case, io::Path folder);

  /// Adds the present state, unless it is the last one added.
  void add(const Simulation& simulation);
  /// The same, and writes it under a fixed name too.
  void add_last(const Simulation& simulation, const std::string& hdf5_name);

 private:
  void write_hdf5(const Simulation& simulation, const std::string& name) const;
  void write_vtk(const Simulation& simulation, const std::string& name) const;

  const Case* case_;
  std::string resolved_case_;
  io::Path folder_;
  std::vector<io::TimeStep> series_;
};

}  // namespace brink::app
