// Classical RK4 in four copies of the state.
#pragma once

#include "solver/system.hpp"

namespace brink::solver {

inline constexpr int stages = 4;

struct Stage {
  int number;
  const double* start;  ///< qⁿ
  double* input;        ///< where the rate is evaluated
  double* output;
  double* rate_sum;  ///< k₁ + 2 k₂ + 2 k₃, so far
  double weight;     ///< of this stage's rate in that sum
  double duration;   ///< the time over which the rate acts, or in the last stage the sum

  BRINK_PORTABLE static Stage of(const System& system, int number) {
    const Index step = system.clock->step;
    double* const start = system.state(step);
    double* const next = system.state(step + 1);
    const bool even = number % 2 == 0;
    double* const previous_output = even ? next : system.stage_state;
    const double part = number == 2 ? 1 : 0.5;
    return {.number = number,
            .start = start,
            .input = number == 0 ? start : previous_output,
            .output = even ? system.stage_state : next,
            .rate_sum = system.rate_sum,
            .weight = number == 1 || number == 2 ? 2.0 : 1.0,
            .duration = system.clock->dt * (number == 3 ? 1.0 / 6 : part)};
  }

  [[nodiscard]] BRINK_PORTABLE bool is_last() const { return number == stages - 1; }

  /// Applies the rates of N values that lie `stride` apart, and replaces them with the new values. All loads
  /// come first, because none may pass a store.
  template <std::size_t N>
  BRINK_PORTABLE void apply(Index first, Index stride, std::array<double, N>& rates) const {
    std::array<double, N> old;
    std::array<double, N> sum;
    unrolled<N>([&]<int V>() {
      old[V] = start[first + V * stride];
      sum[V] = number == 0 ? 0 : rate_sum[first + V * stride];
    });
    unrolled<N>([&]<int V>() {
      sum[V] = multiply_add(weight, rates[V], sum[V]);
      if (!is_last()) rate_sum[first + V * stride] = sum[V];
      rates[V] = multiply_add(duration, is_last() ? sum[V] : rates[V], old[V]);
      output[first + V * stride] = rates[V];
    });
  }
};

}  // namespace brink::solver
