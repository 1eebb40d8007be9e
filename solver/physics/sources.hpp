// The terms S(q) in ∂q/∂t + ∇·F = S. Every stage adds them to its rate, on either device.
#pragma once

#include "brink/solver.hpp"
#include "solver/physics/euler.hpp"

namespace brink::solver {

/// A problem's sources, in a form that is copied to the device.
struct SourceTerms {
  Point gravity{};
  /// Each variable's given rate, laid out like that variable; null if it has none.
  std::array<const double*, 5> given{};
  Index time_stride =
      0;  ///< from the rates at a step's start to those at its middle and end; 0 if they are steady
  bool exist = false;  ///< Without any, a stage skips them, and may skip quiet tiles.

  /// Of gravity. Its products are unfused, so that every kernel finds the same bits.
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

  [[nodiscard]] BRINK_PORTABLE double given_rate(int variable, int stage, Index place) const {
    return given[variable] != nullptr ? given[variable][(stage + 1) / 2 * time_stride + place] : 0;
  }
};

}  // namespace brink::solver
