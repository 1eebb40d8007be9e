#pragma once

#include "solver/physics/euler.hpp"

namespace brink::solver {

/// Global Lax-Friedrichs splitting: f = f⁺ + f⁻ with f± = (f ± a q)/2, which are stored as T.
template <class T>
struct LaxFriedrichs {
  using Value = T;

  /// Stores one cell's split fluxes, with successive variables `variable_stride` apart.
  template <int Dim, class Stride>
  BRINK_PORTABLE static void split(const Conserved<Dim>& q, double gamma, int axis, double speed,
                                   Value* forward, Value* backward, Stride variable_stride) {
    const Conserved<Dim> f = flux<Dim>(q, gamma, axis);
    unrolled<Dim + 2>([&]<int V>() {
      const double half_flux = 0.5 * f[V];
      const double dissipation = unfused_product(0.5 * speed, q[V]);
      forward[V * variable_stride] = Value(half_flux + dissipation);
      backward[V * variable_stride] = Value(half_flux - dissipation);
    });
  }
};

}  // namespace brink::solver
