#pragma once

#include "brink/solver.hpp"
#include "io/files.hpp"
#include "jobs/warn.hpp"

namespace brink::jobs {

/// A snapshot to go on from. Each rank reads its own block, so the ranks that wrote it do not matter.
class Restart {
 public:
  /// Throws InputError unless the snapshot fits the problem.
  Restart(const io::Path& path, const Problem& problem, const Warn& warn);

  [[nodiscard]] Simulation resume(const Problem& problem, const Execution& execution) const;

  [[nodiscard]] const io::Path& path() const { return path_; }
  [[nodiscard]] double time() const { return time_; }
  /// In its run's series of snapshots.
  [[nodiscard]] Index number() const { return number_; }

 private:
  io::Path path_;
  double time_ = 0;
  Index step_ = 0;
  Index number_ = 0;
};

}  // namespace brink::jobs
