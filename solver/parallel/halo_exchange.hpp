#pragma once

#include <array>
#include <memory>
#include <span>

#include "platform/device/queue.hpp"
#include "platform/mpi/messages.hpp"
#include "solver/parallel/decomposition.hpp"
#include "solver/system.hpp"

namespace brink::solver {

/// Swaps halos with the neighbouring ranks. Work that is
/// queued between start() and finish() overlaps with it, and must not read those halos.
class HaloExchange {
 public:
  HaloExchange(const Subdomain& subdomain, const Communicator& ranks, Queue& queue);

  void start(const System& system, int stage);
  void finish(const System& system, int stage);

 private:
  void copy_messages(const System& system, int stage, bool outgoing);

  std::array<int, 6> neighbours_;
  Messages messages_;
  Queue* main_queue_;
  std::unique_ptr<Queue> copy_queue_;  ///< null if there is no neighbour
  std::shared_ptr<void> staging_;
  std::array<std::span<double>, 6> outgoing_;
  std::array<std::span<double>, 6> incoming_;
};

}  // namespace brink::solver
