// Classical RK4 in four copies of the state, without a sum of rates. The stages make
//
//   q₁ = qⁿ + dt k₁/2,  q₂ = qⁿ + dt k₂/2,  q₃ = qⁿ + dt k₃,  qⁿ⁺¹ = s + (q₃ − s)/3 + dt k₄/6,
//
// where s = q₂ + (q₁ − qⁿ)/2 is made with q₂, and q₃ replaces q₁. A step then moves each value 12 times, and
// a cell whose rates are zero is the same in every copy.
#pragma once

#include "solver/system.hpp"

namespace brink::solver {

inline constexpr int stages = 4;

struct Stage {
  int number;
  const double* start;  ///< qⁿ
  double* input;        ///< where the rate is evaluated
  const double* base;   ///< to which it is added
  double* output;
  double* next;   ///< s, then qⁿ⁺¹
  double* spare;  ///< which the stage may fill with anything until it applies a cell's rate
  double duration;

  BRINK_PORTABLE static Stage of(const System& system, int number) {
    return in_step(system, number, system.clock->step, system.clock->dt);
  }

  BRINK_PORTABLE static Stage in_step(const System& system, int number, Index step, double dt) {
    double* const start = system.state(step);
    double* const next = system.state(step + 1);
    const double early_share = number == 2 ? 1 : 0.5;
    const auto after = [&](int stage) { return stage == 1 ? system.second_stage : system.first_stage; };
    const bool is_last = number == stages - 1;
    return {.number = number,
            .start = start,
            .input = number == 0 ? start : after(number - 1),
            .base = is_last ? next : start,
            .output = is_last ? next : after(number),
            .next = next,
            .spare = after(is_last ? 1 : number),
            .duration = dt * (is_last ? 1.0 / 6 : early_share)};
  }

  [[nodiscard]] BRINK_PORTABLE bool is_last() const { return number == stages - 1; }
  /// Whether it makes s or qⁿ⁺¹, which take a share of its input.
  [[nodiscard]] BRINK_PORTABLE bool blends() const { return number % 2 == 1; }

  /// What applying a rate reads. It is apart from apply(), so that many loads can come before the first
  /// store.
  struct Before {
    double base;
    double input;
  };

  /// The same stage, with its places counted from another.
  [[nodiscard]] BRINK_PORTABLE Stage from(Index origin) const {
    return {number,          start + origin, input + origin, base + origin,
            output + origin, next + origin,  spare + origin, duration};
  }

  template <bool Blends, class Offset>
  [[nodiscard]] BRINK_PORTABLE Before read(Offset place) const {
    return {.base = base[place], .input = Blends ? input[place] : 0};
  }

  template <bool Blends, class Offset>
  BRINK_PORTABLE void apply(Offset place, const Before& before, double rate) const {
    const double after = multiply_add(duration, rate, before.base);
    if (!Blends || !is_last()) output[place] = after;
    if constexpr (Blends)
      next[place] = multiply_add(is_last() ? 1.0 / 3 : 0.5, before.input - before.base, after);
  }
};

}  // namespace brink::solver
