#pragma once

#include "solver/walls/wall_face.hpp"

namespace brink::solver {

/// A loop body that finds each cut cell's rate from its faces' fluxes. Pressures count from the cell's own,
/// so a gas at rest stays exactly so, and a radial grid needs no term of its own.
template <class Eq>
struct SumCutCells {
  using Real = Eq::Real;

  Eq equations;
  States states;
  Disturbances disturbances;
  WallView walls;
  int stage;
  const CutCell* cells;
  const FaceShare* shares;
  const WallFace* faces;
  bool has_gravity;
  Point gravity;

  BRINK_VECTORISED BRINK_PORTABLE void operator()(Index n, Index /*column*/) const {
    const CutCell& cell = cells[n];
    if (!is_stirred(states, disturbances, cell.cell)) return;
    const auto q = states.layout.load<Eq>(states.input_of(stage), cell.place);
    const Real p = equations.primitive(q).p;
    typename Eq::State rate{};
    for (int k = 0; k < cell.share_count; ++k) {
      const FaceShare share = shares[cell.first_share + k];
      typename Eq::State flux;
      unrolled<Eq::variables>([&]<int V>() { flux[V] = walls.fluxes.at<Real>(V, share.face); });
      flux[Eq::momentum] -= p;
      if (has_gravity)
        flux[Eq::momentum] -= walls.fluxes.at<Real>(Eq::variables + (share.weight < 0 ? 0 : 1), share.face);
      if (share.is_oblique) turn_about<Eq>(faces[share.face].hinge, flux);
      unrolled<Eq::dimensions>([&]<int Axis>() {
        if (share.axis != Axis) return;
        unrolled<Eq::variables>([&]<int V>() {
          rate[V] =
              multiply_add(static_cast<Real>(share.weight), flux[typename Eq::Frame{Axis}.slot(V)], rate[V]);
        });
      });
    }
    // The faces have taken the gas's weight already, and the stage is about to add it.
    if (has_gravity) {
      unrolled<Eq::dimensions>([&]<int D>() {
        rate[Eq::momentum + D] -= unfused_product(q[Eq::mass], static_cast<Real>(gravity[D]));
      });
    }
    unrolled<Eq::variables>([&]<int V>() { walls.rates.at<Real>(V, n) = rate[V]; });
  }
};

}  // namespace brink::solver
