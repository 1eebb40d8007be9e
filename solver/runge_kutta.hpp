// Classical RK4 in four copies of the state.
#pragma once

#include <algorithm>
#include <cmath>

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

/// Adds a cell of a step's final state to the survey and the peaks.
template <int Dim>
BRINK_PORTABLE void survey_cell(const Conserved<Dim>& q, double gamma, Index place, const Peaks& peaks,
                                Survey& survey) {
  const auto raise = [](double& largest, double value) { largest = value > largest ? value : largest; };
  const Primitive<Dim> w = to_primitive<Dim>(q, gamma);
  if (!w.is_physical()) {
    if (place < survey.failed_place) survey.failed_place = place;
    return;
  }
  const double sound_speed = w.sound_speed(gamma);
  unrolled<Dim>([&]<int D>() { raise(survey.speed[D], std::abs(w.velocity[D]) + sound_speed); });
  if (peaks.p != nullptr) raise(peaks.p[place], w.p);
  if (peaks.rho != nullptr) raise(peaks.rho[place], w.rho);
  if (peaks.mach != nullptr) raise(peaks.mach[place], w.mach(gamma));
}

inline void merge(Survey& into, const Survey& other) {
  for (int axis = 0; axis < 3; ++axis) into.speed[axis] = std::max(into.speed[axis], other.speed[axis]);
  into.failed_place = std::min(into.failed_place, other.failed_place);
}

#ifdef _OPENMP
#pragma omp declare reduction(merge:Survey : merge(omp_out, omp_in))
#endif

}  // namespace brink::solver
