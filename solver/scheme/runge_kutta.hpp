// Classical RK4 in four copies of the state, without a sum of rates. The stages make
//
//   q₁ = qⁿ + dt k₁/2,  q₂ = qⁿ + dt k₂/2,  q₃ = qⁿ + dt k₃,  qⁿ⁺¹ = s + dt k₄/6,
//
// where s = q₃ + ((q₁ − qⁿ) + 2 (q₂ − q₃))/3 holds the first three rates' part. It replaces q₁ as q₃ is made.
// A step then moves each value 13 times, and a cell whose rates are zero is the same in every copy.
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
  double* next;   ///< q₁, then s, then qⁿ⁺¹
  double* spare;  ///< which the stage may fill with anything until it applies a cell's rate
  double duration;

  BRINK_PORTABLE static Stage of(const System& system, int number) {
    return in_step(system, number, system.clock->step, system.clock->dt);
  }

  BRINK_PORTABLE static Stage in_step(const System& system, int number, Index step, double dt) {
    double* const start = system.state(step);
    double* const next = system.state(step + 1);
    constexpr std::array<double, stages> shares{0.5, 0.5, 1, 1.0 / 6};
    const auto after = [&](int stage) {
      return stage == 1 ? system.second_stage : stage == 2 ? system.third_stage : next;
    };
    const bool is_last = number == stages - 1;
    return {.number = number,
            .start = start,
            .input = number == 0 ? start : after(number - 1),
            .base = is_last ? next : start,
            .output = after(number),
            .next = next,
            .spare = after(is_last ? 1 : number),
            .duration = dt * shares[number]};
  }

  [[nodiscard]] BRINK_PORTABLE bool is_last() const { return number == stages - 1; }
  [[nodiscard]] BRINK_PORTABLE bool makes_sum() const { return number == 2; }

  /// What applying a rate reads. It is apart from apply(), so that many loads can come before the first
  /// store.
  struct Before {
    double base;
    double first;
    double second;
  };

  /// The same stage, with its places counted from another.
  [[nodiscard]] BRINK_PORTABLE Stage from(Index origin) const {
    return {number,          start + origin, input + origin, base + origin,
            output + origin, next + origin,  spare + origin, duration};
  }

  template <bool MakesSum, class Offset>
  [[nodiscard]] BRINK_PORTABLE Before read(Offset place) const {
    return {.base = base[place], .first = MakesSum ? next[place] : 0, .second = MakesSum ? input[place] : 0};
  }

  template <bool MakesSum, class Offset>
  BRINK_PORTABLE void apply(Offset place, const Before& before, double rate) const {
    const double after = multiply_add(duration, rate, before.base);
    output[place] = after;
    if constexpr (MakesSum) {
      next[place] =
          multiply_add(1.0 / 3, multiply_add(2.0, before.second - after, before.first - before.base), after);
    }
  }
};

}  // namespace brink::solver
