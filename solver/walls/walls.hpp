#pragma once

#include "platform/device/buffer.hpp"
#include "solver/domain/solid_map.hpp"
#include "solver/scheme/face_rules.hpp"
#include "solver/walls/wall_face.hpp"

namespace brink::solver {

/// The walls of the solids in one rank's block, on its device.
class Walls {
 public:
  /// The problem must outlive this.
  Walls(const Problem& problem, const Subdomain& subdomain, const SolidMap& solids, Queue& queue);

  /// The lists are not known until they are made, so this is what a dense town takes.
  static double bytes_for(const Layout& layout) { return 16 * static_cast<double>(layout.size); }

  [[nodiscard]] const WallView& on_device() const { return view_; }
  /// The cells whose tiles must never be skipped.
  [[nodiscard]] const std::vector<Index3>& exposed() const { return exposed_; }

  /// Queues the listed faces' fluxes and the cut cells' rates for a stage, whose halo must be filled, corners
  /// included.
  void solve(const States& states, const FaceRules& rules, const Disturbances& disturbances, int stage,
             Queue& queue) const;

 private:
  const Problem* problem_;
  Medium medium_;
  std::vector<Index3> exposed_;
  Buffer<CellKind> kinds_;
  Buffer<std::uint8_t> brick_marks_;
  Buffer<PlaceSet::Word> face_words_;
  Buffer<PlaceSet::Word> cell_words_;
  Buffer<WallFace> faces_;
  Buffer<Falls> falls_;
  NumberBuffer fluxes_;
  Buffer<CutCell> cells_;
  Buffer<FaceShare> shares_;
  Buffer<double> volumes_;
  NumberBuffer rates_;
  WallView view_;
};

}  // namespace brink::solver
