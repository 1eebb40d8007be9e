// Global Lax-Friedrichs splitting: f = f⁺ + f⁻ with f± = (f ± a q)/2, each reconstructed from upwind.
#pragma once

#include "reconstruction/placements.hpp"
#include "solver/euler.hpp"

namespace brink::solver {

/// Stores one cell's split fluxes, with successive variables `variable_stride` apart.
template <int Dim, class Value, class Stride>
BRINK_PORTABLE void split_flux(const Conserved<Dim>& q, double gamma, int axis, double speed, Value* forward,
                               Value* backward, Stride variable_stride) {
  const Conserved<Dim> f = flux<Dim>(q, gamma, axis);
  unrolled<Dim + 2>([&]<int V>() {
    const double half_flux = 0.5 * f[V];
    const double dissipation = unfused_product(0.5 * speed, q[V]);
    forward[V * variable_stride] = Value(half_flux + dissipation);
    backward[V * variable_stride] = Value(half_flux - dissipation);
  });
}

/// The flux through the face in the middle of 2R cells, which start at the pointers and lie `step` apart.
template <int R, class Placement, class Step>
BRINK_PORTABLE double face_flux(const typename Placement::Value* forward,
                                const typename Placement::Value* backward, Step step) {
  return static_cast<double>(weno::reconstruct<R, Placement>(forward, step) +
                             weno::reconstruct<R, Placement>(backward + (2 * R - 1) * step, -step));
}

}  // namespace brink::solver
