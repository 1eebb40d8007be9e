#pragma once

#include <vector>

#include "brink/solver/simulation.hpp"
#include "solver/domain/domain.hpp"
#include "solver/loads/integrals.hpp"
#include "solver/loads/load_loops.hpp"

namespace brink::solver {

/// Records the totals and the forces on the device, if the problem keeps a history.
class History {
 public:
  /// The domain and the reference pressure must outlive this.
  History(const Domain& domain, const ReferencePressure& reference, Index longest_batch);

  /// Collective, once the reference pressure is in place.
  void prepare();
  /// Queues a record of the state that the device's clock has reached, if one is due.
  void record(const States& states, const WallView& walls, bool is_start, Queue& queue);
  /// Moves the records of those steps, which are a batch's, to the host.
  void collect(Index first_step, Index last_step);
  /// Their forces go on with those on any buildings. Collective.
  std::vector<HistorySample> take_samples();
  /// Of the present state, whether or not a record is due. Collective.
  [[nodiscard]] std::vector<double> integrals(const States& states, const WallView& walls) const;

 private:
  [[nodiscard]] Index record_size() const { return patch_starts_.size() + integrals_.count(); }

  const Domain* domain_;
  Integrals integrals_;
  ReferencePressure reference_;
  Index interval_;
  std::vector<Index> solid_of_patch_;
  Index longest_patch_ = 0;
  std::vector<Sums> first_forces_;  ///< of the reference pressure itself, on each solid
  Buffer<LoadedFace> faces_;
  Buffer<Index> patch_starts_;
  Buffer<Sums> sheaves_;
  Buffer<Sums> batch_;
  std::vector<double> times_;
  std::vector<Sums> sums_;  ///< for each time, the totals, each solid's force and each integral
};

}  // namespace brink::solver
