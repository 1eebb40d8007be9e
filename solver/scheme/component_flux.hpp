#pragma once

#include "reconstruction/placements.hpp"
#include "solver/scheme/splitting.hpp"

namespace brink::solver {

/// Component-wise reconstruction: each variable's two split fluxes are reconstructed from upwind, and added.
template <int R, class Placement>
struct ComponentFlux {
  using Splitting = LaxFriedrichs<typename Placement::Value>;
  static constexpr int width = R;
  static constexpr bool is_by_wave = false;

  /// The flux through the face in the middle of 2R cells, which start at the pointers and lie `step` apart.
  template <class Step>
  BRINK_PORTABLE static double at(const Placement::Value* forward, const Placement::Value* backward,
                                  Step step) {
    return static_cast<double>(weno::reconstruct<R, Placement>(forward, step) +
                               weno::reconstruct<R, Placement>(backward + (2 * R - 1) * step, -step));
  }
};

}  // namespace brink::solver
