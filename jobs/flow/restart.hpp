#pragma once

#include "brink/solver/simulation.hpp"
#include "io/grid/hdf5.hpp"
#include "io/warn.hpp"
#include "jobs/flow/case_file.hpp"

namespace brink::jobs {

/// Of a snapshot. One from before there were others is Cartesian.
Geometry stored_geometry(const io::Hdf5File& file);

/// Those along each axis of a snapshot.
std::vector<Index> stored_cells(const io::Path& path);

/// A snapshot to go on from. Each rank reads its own block, so the ranks that wrote it do not matter.
class Restart {
 public:
  /// Throws InputError unless the snapshot fits the case.
  Restart(const io::Path& path, const Case& run_case, const Warn& warn);

  [[nodiscard]] Simulation resume(const Problem& problem, const Execution& execution) const;

  /// Of parameters and settings that are not those with which the snapshot was made.
  void warn_of_changes(const Case& now, const std::string& resolved_case, const Warn& warn) const;

  [[nodiscard]] const io::Path& path() const { return path_; }
  [[nodiscard]] double time() const { return time_; }
  /// In its run's series of snapshots.
  [[nodiscard]] Index number() const { return number_; }

 private:
  io::Path path_;
  GaugeMemory gauges_;
  double time_ = 0;
  Index retried_steps_ = 0;
  Index step_ = 0;
  Index number_ = 0;
};

}  // namespace brink::jobs
