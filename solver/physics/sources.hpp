// The terms S(q) in ∂q/∂t + ∇·F = S. Every stage adds them to its rate, on either device.
#pragma once

#include "brink/solver/problem.hpp"
#include "solver/physics/euler.hpp"
#include "solver/physics/reactions.hpp"
#include "solver/state/clock.hpp"

namespace brink::solver {

/// Mass, three momenta and energy.
inline constexpr int most_rates = 5;

/// A problem's sources, in a form that is copied to the device.
struct SourceTerms {
  Point gravity{};
  /// Each variable's given rate, laid out like that variable; null if it has none.
  std::array<const double*, most_rates> given{};
  /// From the rates at a step's start to those at its middle and end; 0 if they share their room.
  Index time_stride = 0;
  bool exist = false;  ///< whether any of those do
  Reactions reactions{};

  /// Of gravity. Its products are unfused, so that every kernel finds the same bits.
  template <class Eq>
  [[nodiscard]] BRINK_PORTABLE Eq::State rate(const Eq::State& q) const {
    using Real = Eq::Real;
    typename Eq::State sum{};
    std::array<Real, Eq::dimensions> power;
    unrolled<Eq::dimensions>([&]<int D>() {
      sum[Eq::momentum + D] = unfused_product(q[Eq::mass], static_cast<Real>(gravity[D]));
      power[D] = unfused_product(q[Eq::momentum + D], static_cast<Real>(gravity[D]));
    });
    sum[Eq::energy] = sum_over_axes<Eq::dimensions>(power);
    return sum;
  }

  [[nodiscard]] BRINK_PORTABLE double given_rate(int variable, int stage, Index place) const {
    return variable < most_rates && given[variable] != nullptr
               ? given[variable][time_of_stage(stage) * time_stride + place]
               : 0;
  }
};

}  // namespace brink::solver
