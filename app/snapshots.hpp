#pragma once

#include <string>
#include <vector>

#include "app/case_file.hpp"
#include "app/invocation.hpp"
#include "app/restart.hpp"
#include "io/vtk_index.hpp"

namespace brink::app {

/// Writes a run's numbered snapshots, and keeps fields.pvd up to date with them. That index is written last,
/// so it only ever names whole files. All functions are collective.
class SnapshotSeries {
 public:
  /// The case and the simulation must outlive the series.
  SnapshotSeries(const Case& run_case, std::string resolved_case, const Simulation& simulation,
                 Invocation& invocation);

  /// Makes the present state the restart's snapshot, and takes over the series that led to it.
  void resume(const Restart& restart);

  /// Adds the present state in the case's formats, unless it is the last one added.
  void add();
  /// Adds it, and writes it to HDF5 whatever the formats: under this name, or else under its number.
  io::Path save(const std::string& name = {});

 private:
  [[nodiscard]] std::string numbered(const char* stem) const;
  [[nodiscard]] io::Path output(const io::Path& name) const;
  /// False if the present state has a number already.
  bool take_number();
  void write_hdf5(const io::Path& path) const;
  void write_vtk();
  void write_index() const;

  const Case* case_;
  std::string resolved_case_;
  Invocation* invocation_;
  const Simulation* simulation_;
  Communicator ranks_;
  Index number_ = -1;  ///< of the last state added
  Index step_ = -1;
  std::vector<io::TimeStep> series_;  ///< on the root
};

bool is_snapshot(const io::Path& name);

/// Which of the files in the output folder lead up to the snapshot, and so belong to the run that goes on
/// from it.
OutputFolder::Filter history_of(const Restart& restart, const io::Path& folder);

}  // namespace brink::app
