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
  double dt;

  BRINK_PORTABLE static Stage of(const System& system, int number) {
    const Index step = system.clock->step;
    double* const start = system.state(step);
    double* const next = system.state(step + 1);
    const bool even = number % 2 == 0;
    double* const previous_output = even ? next : system.stage_state;
    return {.number = number,
            .start = start,
            .input = number == 0 ? start : previous_output,
            .output = even ? system.stage_state : next,
            .rate_sum = system.rate_sum,
            .dt = system.clock->dt};
  }

  [[nodiscard]] BRINK_PORTABLE bool is_last() const { return number == stages - 1; }

  /// Applies the rate of one variable in one cell, and returns its new value.
  BRINK_PORTABLE double apply(Index place, double rate) const {  // NOLINT(modernize-use-nodiscard)
    double change = 0;
    if (is_last()) {
      change = dt * (1.0 / 6) * (rate_sum[place] + rate);
    } else {
      rate_sum[place] = number == 0 ? rate : rate_sum[place] + 2 * rate;
      change = (number == 2 ? dt : 0.5 * dt) * rate;
    }
    return output[place] = start[place] + change;
  }
};

}  // namespace brink::solver
