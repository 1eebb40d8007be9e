#pragma once

#include <array>
#include <memory>
#include <span>

#include "platform/device/queue.hpp"
#include "platform/mpi/messages.hpp"
#include "solver/domain/decomposition.hpp"
#include "solver/state/disturbances.hpp"
#include "solver/state/states.hpp"

namespace brink::solver {

/// Swaps halos with the neighbouring ranks. Work that is
/// queued between start() and finish() overlaps with it, and must not read those halos.
class HaloExchange {
 public:
  HaloExchange(const Subdomain& subdomain, const States& states, const Disturbances& disturbances,
               bool with_corners, const Communicator& ranks, Queue& queue);

  void start(int stage);
  void finish(int stage);

 private:
  /// Corners come by way of the neighbours' halos, so each axis then takes a round of its own.
  [[nodiscard]] int rounds() const { return with_corners_ ? 3 : 1; }
  [[nodiscard]] bool is_in_round(int side, int round) const {
    return neighbours_[side] != no_neighbour && (!with_corners_ || side / 2 == round);
  }
  [[nodiscard]] Block message_cells(const Layout& layout, int side, bool outgoing) const;
  void send(int stage, int round);
  void copy_messages(int stage, int round, bool outgoing);

  States states_;
  Disturbances disturbances_;
  std::array<int, 6> neighbours_;
  bool with_corners_;
  Messages messages_;
  Queue* main_queue_;
  std::unique_ptr<Queue> copy_queue_;  ///< null if there is no neighbour
  std::shared_ptr<void> staging_;
  std::array<std::span<double>, 6> outgoing_;
  std::array<std::span<double>, 6> incoming_;
};

}  // namespace brink::solver
