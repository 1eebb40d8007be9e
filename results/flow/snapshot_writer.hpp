#pragma once

#include <vector>

#include "brink/observers.hpp"
#include "io/grid/hdf5.hpp"
#include "jobs/flow/run_plan.hpp"

namespace brink::results {

struct SnapshotFiles {
  std::vector<io::Path> hdf5;
  io::Path image;  ///< empty if none is wanted
  io::Path index;
  bool extends_index = false;
};

/// Holds all that one snapshot's files need, so that the run can go on while it writes them.
class SnapshotWriter {
 public:
  /// Takes each field from the snapshot once. The plan must outlive this. Collective.
  SnapshotWriter(const jobs::RunPlan& plan, const Snapshot& snapshot, SnapshotFiles files);

  /// Once. Collective.
  void write(const Communicator& ranks);

 private:
  void write_vtk(const Communicator& ranks);

  const jobs::RunPlan* plan_;
  SnapshotFiles files_;
  double time_;
  io::Metadata metadata_;
  io::Arrays stored_;  ///< for HDF5
  io::Arrays others_;  ///< that only VTK needs
};

}  // namespace brink::results
