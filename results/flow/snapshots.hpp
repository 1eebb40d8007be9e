#pragma once

#include <future>
#include <string>
#include <vector>

#include "brink/observers.hpp"
#include "io/grid/vtk_index.hpp"
#include "jobs/flow/run_plan.hpp"
#include "results/destination.hpp"

namespace brink::results {

/// Writes a run's numbered snapshots, and keeps fields.pvd up to date with them. That index is written last,
/// so it only ever names whole files. All functions are collective.
class SnapshotSeries {
 public:
  /// After a restart, it takes over the series that led to the snapshot. Both arguments must outlive it.
  SnapshotSeries(const jobs::RunPlan& plan, Destination& to);

  /// Writes it in the case's formats, and a stopped run's in HDF5 whatever they are. Returns the HDF5 file to
  /// go on from, if it writes one. With one rank, the writing goes on after it returns.
  io::Path add(const Snapshot& snapshot);
  /// Waits for that, and throws if it failed.
  void finish();

 private:
  [[nodiscard]] io::Path claim(const io::Path& name) const;
  [[nodiscard]] std::vector<io::Path> hdf5_names(const Snapshot& snapshot) const;
  [[nodiscard]] io::Path claim_image(const Snapshot& snapshot) const;

  const jobs::RunPlan* plan_;
  Destination* to_;
  Index last_number_ = -1;
  Index last_listed_ = -1;  ///< in fields.pvd
  bool has_index_ = false;
  std::future<void> writing_;  ///< whose destructor waits
};

/// A run's snapshots outlast its failure. After a restart, the files that lead up to the snapshot stay too.
/// The plan must outlive the rules.
FileLedger::Rules rules_for(const jobs::RunPlan& plan, const io::Path& folder);

}  // namespace brink::results
