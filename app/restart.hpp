#pragma once

#include <functional>
#include <memory>
#include <string>

#include "brink/solver.hpp"
#include "io/hdf5.hpp"

namespace brink::app {

/// The datasets that hold a snapshot's conserved variables, in the solver's order.
io::Words conserved_names(int dimensions);

/// A snapshot to go on from. Each rank reads its own block, so the ranks that wrote it do not matter.
class Restart {
 public:
  /// Throws InputError unless the snapshot fits the problem, which must outlive this.
  Restart(const io::Path& path, const Problem& problem, const std::function<void(const std::string&)>& warn);

  [[nodiscard]] Simulation resume(const Execution& execution) const;

  [[nodiscard]] const io::Path& path() const { return path_; }
  [[nodiscard]] double time() const { return time_; }
  /// In its run's series of snapshots.
  [[nodiscard]] Index number() const { return number_; }

 private:
  io::Path path_;
  const Problem* problem_;
  double time_ = 0;
  Index step_ = 0;
  Index number_ = 0;
};

}  // namespace brink::app
