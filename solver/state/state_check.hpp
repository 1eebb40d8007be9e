// What the solver learns from each new state: its wave speeds, and whether it is physical.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "solver/layout.hpp"
#include "solver/state/wall_view.hpp"

namespace brink::solver {

inline constexpr Index no_failure = std::numeric_limits<Index>::max();

/// max(|u_d| + c) along each axis.
using WaveSpeeds = std::array<double, 3>;

BRINK_PORTABLE void raise_to(double& largest, double value) {
  largest = value > largest ? value : largest;
}

struct StateCheck {
  WaveSpeeds speed{};
  double density = 0;               ///< the largest
  Index failed_place = no_failure;  ///< the first unphysical cell
  int overshot = 0;                 ///< whether an earlier stage of the step had one

  BRINK_PORTABLE void merge(const StateCheck& other) {
    unrolled<3>([&]<int D>() { raise_to(speed[D], other.speed[D]); });
    failed_place = std::min(failed_place, other.failed_place);
    raise_to(density, other.density);
    overshot |= other.overshot;
  }
};

/// Of the fastest wave along each axis.
template <class Eq>
BRINK_PORTABLE std::array<typename Eq::Real, Eq::dimensions> wave_speeds(const Eq& equations,
                                                                         const typename Eq::Primitives& w) {
  const auto of_sound = equations.sound_speed(w);
  std::array<typename Eq::Real, Eq::dimensions> speeds;
  unrolled<Eq::dimensions>([&]<int D>() { speeds[D] = std::abs(w.velocity[D]) + of_sound; });
  return speeds;
}

template <class Eq>
BRINK_PORTABLE void check_cell(const Eq& equations, const typename Eq::State& q, Index place,
                               const WallView& walls, StateCheck& check) {
  const auto w = equations.primitive(q);
  if (!w.is_physical()) {
    if (!walls.is_solid(place)) check.failed_place = std::min(check.failed_place, place);
    return;
  }
  const auto speeds = wave_speeds(equations, w);
  unrolled<Eq::dimensions>([&]<int D>() { raise_to(check.speed[D], speeds[D]); });
  raise_to(check.density, w.rho);
}

/// A loop body that checks each row of a starting state. It runs on the device that takes the steps, so that
/// a restart finds the very speeds that the last step found.
template <class Eq>
struct CheckRows {
  using Value = StateCheck;

  Layout layout;
  Numbers state;
  Eq equations;
  WallView walls;
  StateCheck* rows;

  [[nodiscard]] BRINK_PORTABLE StateCheck term(Index x, Index row) const {
    const Index place = layout.place(layout.cell_in_row(x, row));
    StateCheck check;
    check_cell(equations, layout.load<Eq>(state, place), place, walls, check);
    return check;
  }
  BRINK_PORTABLE static StateCheck combine(StateCheck a, const StateCheck& b) {
    a.merge(b);
    return a;
  }
  BRINK_PORTABLE void store(Index row, const StateCheck& check) const { rows[row] = check; }
};

}  // namespace brink::solver
