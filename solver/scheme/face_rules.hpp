#pragma once

#include "brink/solver/problem.hpp"
#include "solver/scheme/splitting.hpp"
#include "solver/state/clock.hpp"

namespace brink::solver {

/// R, the cells in a WENO stencil and the halo's depth.
inline int stencil_width(const Scheme& scheme) {
  return (scheme.order + 1) / 2;
}

/// Returns body<R>(). Equations that carry densities are compiled only for order 5.
template <class Eq, class Body>
decltype(auto) with_stencil_width(const Scheme& scheme, const Body& body) {
  if constexpr (Eq::carried == 0) {
    if (stencil_width(scheme) == 4) return body.template operator()<4>();
    if (stencil_width(scheme) == 5) return body.template operator()<5>();
  }
  return body.template operator()<3>();
}

/// All but the paper's own scheme.
inline bool needs_whole_faces(const Scheme& scheme) {
  return scheme.variables == Variables::characteristic || scheme.splitting == Splitting::local ||
         scheme.hybrid;
}

/// What a face's flux depends on, besides the gas around it.
struct FaceRules {
  Scheme scheme;
  int radial_axis = -1;  ///< on a grid that has one
  const Clock* clock = nullptr;

  /// Whether the present attempt at a step gives smooth faces the linear scheme.
  [[nodiscard]] BRINK_PORTABLE bool spares_smooth_faces() const {
    return scheme.hybrid && clock->attempt == 0;
  }

  template <class Real>
  [[nodiscard]] BRINK_PORTABLE SplittingSpeed<Real> splitting(int axis) const {
    if (scheme.splitting == Splitting::global)
      return {.global = static_cast<Real>(clock->splitting_speed[axis]), .local_factor = 0};
    return {.global = 0, .local_factor = static_cast<Real>(scheme.speed_factor)};
  }
};

}  // namespace brink::solver
