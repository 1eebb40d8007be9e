#pragma once

#include "solver/scheme/runge_kutta.hpp"
#include "solver/walls/wall_face.hpp"

namespace brink::solver {

/// A loop body that finds each cut cell's rate from its faces' fluxes. Pressures count from the cell's own,
/// so a gas at rest stays exactly so, and a radial grid needs no term of its own.
template <int Dim>
struct SumCutCells {
  System system;
  int stage;
  const CutCell* cells;
  const FaceShare* shares;
  const WallFace* faces;
  bool has_gravity;

  BRINK_VECTORISED BRINK_PORTABLE void operator()(Index n, Index /*column*/) const {
    const CutCell& cell = cells[n];
    if (!is_stirred(system, cell.cell)) return;
    const WallView& walls = system.walls;
    const Conserved<Dim> q = system.layout.load<Dim>(Stage::of(system, stage).input, cell.place);
    const double p = to_primitive<Dim>(q, system.gamma).p;
    Conserved<Dim> rate{};
    for (int k = 0; k < cell.share_count; ++k) {
      const FaceShare share = shares[cell.first_share + k];
      Conserved<Dim> flux;
      unrolled<Dim + 2>([&]<int V>() { flux[V] = walls.flux(V, share.face); });
      flux[1] -= p;
      if (has_gravity) flux[1] -= walls.flux(share.weight < 0 ? Dim + 2 : Dim + 3, share.face);
      if (share.is_oblique) turn_about<Dim>(faces[share.face - 1].hinge, flux);
      unrolled<Dim>([&]<int Axis>() {
        if (share.axis != Axis) return;
        unrolled<Dim + 2>([&]<int V>() {
          rate[V] = multiply_add(share.weight, flux[FaceFrame<Dim>{Axis}.slot(V)], rate[V]);
        });
      });
    }
    // The faces have taken the gas's weight already, and the stage is about to add it.
    if (has_gravity)
      unrolled<Dim>([&]<int D>() { rate[1 + D] -= unfused_product(q[0], system.sources.gravity[D]); });
    unrolled<Dim + 2>([&]<int V>() { walls.rate(V, n + 1) = rate[V]; });
  }
};

/// A place in an array, and what it is to hold.
struct Numbered {
  Index place;
  int number;
};

/// A loop body that writes the few numbers of a large array.
struct WriteNumbers {
  const Numbered* entries;
  int* numbers;

  BRINK_PORTABLE void operator()(Index n, Index /*column*/) const {
    numbers[entries[n].place] = entries[n].number;
  }
};

}  // namespace brink::solver
