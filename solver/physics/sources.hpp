// The terms S(q) in ∂q/∂t + ∇·F = S. Every stage adds them to its rate, on either device.
#pragma once

#include "brink/solver.hpp"
#include "solver/physics/euler.hpp"

namespace brink::solver {

/// A problem's sources, in a form that is copied to the device.
struct SourceTerms {
  Point gravity{};

  static SourceTerms of(const Sources& sources) { return {.gravity = sources.gravity}; }

  /// Without any, a stage skips them, and the GPU may take a lighter kernel.
  [[nodiscard]] BRINK_PORTABLE bool any() const {
    return gravity[0] != 0 || gravity[1] != 0 || gravity[2] != 0;
  }

  /// The sum of all terms in one cell. Its products are unfused, so that every kernel finds the same bits.
  template <int Dim>
  [[nodiscard]] BRINK_PORTABLE Conserved<Dim> rate(const Conserved<Dim>& q) const {
    Conserved<Dim> sum{};
    std::array<double, Dim> power;
    unrolled<Dim>([&]<int D>() {
      sum[1 + D] = unfused_product(q[0], gravity[D]);
      power[D] = unfused_product(q[1 + D], gravity[D]);
    });
    sum[Dim + 1] = sum_over_axes<Dim>(power);
    return sum;
  }
};

}  // namespace brink::solver
