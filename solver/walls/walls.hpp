#pragma once

#include <functional>

#include "platform/device/buffer.hpp"
#include "solver/domain/solid_map.hpp"
#include "solver/system.hpp"
#include "solver/walls/wall_stencils.hpp"

namespace brink::solver {

/// The walls of the solids in one rank's block, on its device.
class Walls {
 public:
  Walls(const Problem& problem, const Subdomain& subdomain, const SolidMap& solids, Queue& queue);

  [[nodiscard]] WallFluxes on_device() const;
  /// The cells whose tiles must never be skipped.
  [[nodiscard]] const std::vector<Index3>& exposed() const { return exposed_; }

  /// Queues the fluxes for a stage, whose halo must be filled, corners included.
  void find_fluxes(const System& system, int stage) const;

 private:
  Queue* queue_;
  std::vector<Index3> exposed_;
  Buffer<Owner> owners_;
  Buffer<int> numbers_;
  Buffer<Ghost> ghosts_;
  Buffer<WallFace> faces_;
  Buffer<double> ghost_states_;
  Buffer<double> fluxes_;
};

}  // namespace brink::solver
