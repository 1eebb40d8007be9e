#pragma once

#include "reconstruction/placements.hpp"
#include "solver/scheme/splitting.hpp"

namespace brink::solver {

/// The paper's scheme: each variable's two split fluxes are reconstructed from upwind, and averaged. The
/// speed is global, so a cell's split fluxes serve every face that reads it.
template <int R, class Placement>
struct ComponentFlux {
  using Value = Placement::Value;
  static constexpr int width = R;
  static constexpr bool is_by_variable = true;

  BRINK_PORTABLE static SplitFlux<Value> split_cell(double flux, double q, double speed) {
    const auto [forward, backward] = split(flux, q, speed);
    return {Value(forward), Value(backward)};
  }

  /// The flux through the face in the middle of 2R cells, which start at the pointers and lie `step` apart.
  template <class Step>
  BRINK_PORTABLE static double at(const Value* forward, const Value* backward, Step step, float scale) {
    const auto from_upwind = [&](const Value* first, Step downwind) {
      if constexpr (std::is_same_v<Placement, weno::W32P64>) {
        return weno::reconstruct<R, Placement>(first, downwind, scale);
      } else {
        return weno::reconstruct<R, Placement>(first, downwind);
      }
    };
    return 0.5 * static_cast<double>(from_upwind(forward, step) +
                                     from_upwind(backward + (2 * R - 1) * step, -step));
  }
};

}  // namespace brink::solver
