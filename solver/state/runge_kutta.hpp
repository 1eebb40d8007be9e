// Classical RK4 in four copies of the state, without a sum of rates. The stages make
//
//   q₁ = qⁿ + dt k₁/2,  q₂ = qⁿ + dt k₂/2,  q₃ = qⁿ + dt k₃,  qⁿ⁺¹ = s + (q₃ − s)/3 + dt k₄/6,
//
// where s = q₂ + (q₁ − qⁿ)/2 is made with q₂, and q₃ replaces q₁. A step then moves each value 12 times, and
// a cell whose rates are zero is the same in every copy.
#pragma once

#include "solver/state/states.hpp"

namespace brink::solver {

inline constexpr int stages = 4;

template <class Real>
struct Stage {
  int number;
  const Real* start;  ///< qⁿ
  Real* input;        ///< where the rate is evaluated
  const Real* base;   ///< to which it is added
  Real* output;
  Real* next;   ///< s, then qⁿ⁺¹
  Real* spare;  ///< which the stage may fill with anything until it applies a cell's rate
  Real duration;

  BRINK_PORTABLE static Stage of(const States& states, int number) {
    return in_step(states, number, states.clock->step, states.clock->dt);
  }

  BRINK_PORTABLE static Stage in_step(const States& states, int number, Index step, double dt) {
    Real* const start = states.after(step).as<Real>();
    Real* const next = states.after(step + 1).as<Real>();
    const double early_share = number == 2 ? 1 : 0.5;
    const auto after = [&](int stage) { return states.made_by(stage).as<Real>(); };
    const bool is_last = number == stages - 1;
    return {.number = number,
            .start = start,
            .input = number == 0 ? start : after(number - 1),
            .base = is_last ? next : start,
            .output = is_last ? next : after(number),
            .next = next,
            .spare = after(is_last ? 1 : number),
            .duration = static_cast<Real>(dt) * static_cast<Real>(is_last ? 1.0 / 6 : early_share)};
  }

  [[nodiscard]] BRINK_PORTABLE bool is_last() const { return number == stages - 1; }
  /// Whether it makes s or qⁿ⁺¹, which take a share of its input.
  [[nodiscard]] BRINK_PORTABLE bool blends() const { return number % 2 == 1; }

  /// What applying a rate reads. It is apart from apply(), so that many loads can come before the first
  /// store.
  struct Before {
    Real base;
    Real input;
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

  /// Returns what the next stage or step starts from.
  template <bool Blends, class Offset>
  // NOLINTNEXTLINE(modernize-use-nodiscard): it stores that too, which is all that most callers need
  BRINK_PORTABLE Real apply(Offset place, const Before& before, Real rate) const {
    const Real after = multiply_add(duration, rate, before.base);
    if (!Blends || !is_last()) output[place] = after;
    if constexpr (Blends) {
      const Real blend =
          multiply_add(is_last() ? Real(1.0 / 3) : Real(0.5), before.input - before.base, after);
      next[place] = blend;
      if (is_last()) return blend;
    }
    return after;
  }
};

}  // namespace brink::solver
