#pragma once

#include <vector>

#include "brink/solver/simulation.hpp"
#include "platform/device/buffer.hpp"
#include "solver/domain/domain.hpp"
#include "solver/state/states.hpp"

namespace brink::solver {

/// Records the cells around each probe on the device, so that a batch of steps never waits for the host.
class Probes {
 public:
  /// The domain must outlive this. Throws InputError for a probe inside a solid.
  Probes(const Domain& domain, Index longest_batch);

  void record_start(const States& states);
  /// Queues a record of the state that the stages have just made.
  void record_step(const States& states);
  /// Moves a batch's records to the host.
  void collect(Index steps);

  /// Collective.
  std::vector<ProbeSample> take_samples(const Communicator& ranks);

 private:
  struct Reading {
    GasState state;
    double overpressure;
  };

  void record(const States& states, bool of_new_state);
  [[nodiscard]] Reading interpolate(const double* record, Index standpoint) const;

  const Problem* problem_;
  const Medium* medium_;
  Layout layout_;
  Queue* queue_;
  /// A probe on a thin wall has one on each side, and reads the higher overpressure.
  std::vector<Index> first_standpoints_{0};
  std::vector<double> weights_;     ///< of the corners around each standpoint
  std::vector<double> references_;  ///< their undisturbed pressures
  Index record_size_ = 0;
  Buffer<Index> places_;
  Buffer<double> batch_;
  std::vector<double> records_;
};

}  // namespace brink::solver
