// What the solver learns from each new state: its wave speeds, its peaks, and whether it is physical.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "solver/layout.hpp"

namespace brink::solver {

inline constexpr Index no_failure = std::numeric_limits<Index>::max();

/// max(|u_d| + c) along each axis.
using Speeds = std::array<double, 3>;

BRINK_PORTABLE void raise_to(double& largest, double value) {
  largest = value > largest ? value : largest;
}

struct Survey {
  Speeds speed{};
  Index failed_place = no_failure;  ///< the first unphysical cell

  BRINK_PORTABLE void merge(const Survey& other) {
    unrolled<3>([&]<int D>() { raise_to(speed[D], other.speed[D]); });
    failed_place = std::min(failed_place, other.failed_place);
  }
};

/// One array for each running maximum; null where none is kept.
struct Peaks {
  double* p = nullptr;
  double* rho = nullptr;
  double* mach = nullptr;
};

/// Adds a cell to the survey and the peaks.
template <int Dim>
BRINK_PORTABLE void survey_cell(const Conserved<Dim>& q, double gamma, Index place, const Peaks& peaks,
                                Survey& survey) {
  const Primitive<Dim> w = to_primitive<Dim>(q, gamma);
  if (!w.is_physical()) {
    survey.failed_place = std::min(survey.failed_place, place);
    return;
  }
  const double sound_speed = w.sound_speed(gamma);
  unrolled<Dim>([&]<int D>() { raise_to(survey.speed[D], std::abs(w.velocity[D]) + sound_speed); });
  if (peaks.p != nullptr) raise_to(peaks.p[place], w.p);
  if (peaks.rho != nullptr) raise_to(peaks.rho[place], w.rho);
  if (peaks.mach != nullptr) raise_to(peaks.mach[place], w.mach(gamma));
}

/// A loop body that surveys each row of a starting state. It runs on the device that takes the steps, so that
/// a restart finds the very speeds that the last step found.
template <int Dim>
struct SurveyRows {
  using Value = Survey;

  Layout layout;
  const double* state;
  double gamma;
  Peaks peaks;
  Survey* rows;

  [[nodiscard]] BRINK_PORTABLE Survey term(Index x, Index row) const {
    const Index place = layout.place({x, row % layout.cells[1], row / layout.cells[1]});
    Survey survey;
    survey_cell<Dim>(layout.load<Dim>(state, place), gamma, place, peaks, survey);
    return survey;
  }
  BRINK_PORTABLE static Survey combine(Survey a, const Survey& b) {
    a.merge(b);
    return a;
  }
  BRINK_PORTABLE void store(Index row, const Survey& survey) const { rows[row] = survey; }
};

}  // namespace brink::solver
