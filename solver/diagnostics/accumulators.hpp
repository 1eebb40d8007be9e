// What each cell gathers over a run, such as its peak pressure. Like the state, an accumulator has one copy
// for even steps and one for odd. A step reads the one and writes the other, so it counts only once the clock
// has moved on, and a failed step leaves no trace.
#pragma once

#include <array>

#include "brink/solver.hpp"
#include "solver/physics/euler.hpp"

namespace brink::solver {

inline constexpr std::array accumulated_quantities{Quantity::peak_p, Quantity::peak_rho, Quantity::peak_mach};
inline constexpr int accumulator_count = accumulated_quantities.size();

/// An accumulator's value once its cell has reached the state w. All start from 0.
template <Quantity Which, int Dim>
BRINK_PORTABLE double accumulated(double before, const Primitive<Dim>& w, double gamma) {
  const auto peak = [before](double now) { return now > before ? now : before; };
  if constexpr (Which == Quantity::peak_p) {
    return peak(w.p);
  } else if constexpr (Which == Quantity::peak_rho) {
    return peak(w.rho);
  } else {
    static_assert(Which == Quantity::peak_mach);
    return peak(w.mach(gamma));
  }
}

/// In the order of accumulated_quantities, and null for one that is not wanted.
using AccumulatorArrays = std::array<double*, accumulator_count>;

/// One update of the accumulators, from one of their copies to another.
struct Accumulation {
  const AccumulatorArrays* arrays;
  Index from;
  Index to;

  template <int Dim>
  BRINK_PORTABLE void add(const Primitive<Dim>& w, double gamma, Index place) const {
    unrolled<accumulator_count>([&]<int K>() {
      constexpr Quantity which = accumulated_quantities[K];
      double* const values = (*arrays)[K];
      if (values != nullptr) values[to + place] = accumulated<which>(values[from + place], w, gamma);
    });
  }
};

struct Accumulators {
  AccumulatorArrays arrays{};
  Index copy_size = 0;

  /// Where, in each array, the values lie after that many steps.
  [[nodiscard]] BRINK_PORTABLE Index offset(Index steps) const { return steps % 2 == 0 ? 0 : copy_size; }
  /// For the step that follows that many.
  [[nodiscard]] BRINK_PORTABLE Accumulation in_step(Index steps) const {
    return {.arrays = &arrays, .from = offset(steps), .to = offset(steps + 1)};
  }
  /// For the state from which a run starts or goes on.
  [[nodiscard]] BRINK_PORTABLE Accumulation at_start(Index steps) const {
    return {.arrays = &arrays, .from = offset(steps), .to = offset(steps)};
  }
};

}  // namespace brink::solver
