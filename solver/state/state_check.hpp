// What the solver learns from each new state: its wave speeds, and whether it is physical.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "solver/state/layout.hpp"
#include "solver/state/wall_view.hpp"

namespace brink::solver {

inline constexpr Index no_failure = std::numeric_limits<Index>::max();

/// max(|u_d| + c) along each axis.
using WaveSpeeds = std::array<double, 3>;

template <class Real>
BRINK_PORTABLE void raise_to(Real& largest, std::type_identity_t<Real> value) {
  largest = value > largest ? value : largest;
}

/// The numbers are the largest of any cell.
template <class Real>
struct CellsCheck {
  std::array<Real, 3> speed{};
  Real fastest = 0;  ///< |u| + c, in any direction
  Real density = 0;
  Real side_rate = 0;               ///< Σ speed / spacing, among the cells at the sides that gas may pass
  Index failed_place = no_failure;  ///< the first unphysical cell
  int overshot = 0;                 ///< whether an earlier stage of the step had one
  int strained = 0;                 ///< whether a cell is more than the state's precision can hold

  BRINK_PORTABLE void merge(const CellsCheck& other) {
    unrolled<3>([&]<int D>() { raise_to(speed[D], other.speed[D]); });
    raise_to(fastest, other.fastest);
    raise_to(density, other.density);
    raise_to(side_rate, other.side_rate);
    failed_place = std::min(failed_place, other.failed_place);
    overshot |= other.overshot;
    strained |= other.strained;
  }
};

using StateCheck = CellsCheck<double>;

/// In FP32, the pressure of a flow above about Mach 40 has too few digits left beside the kinetic energy, and
/// in extreme units the products of the variables leave the range.
template <class Eq>
BRINK_PORTABLE bool is_strained(const typename Eq::State& q, const typename Eq::Primitives& w) {
  if constexpr (std::is_same_v<typename Eq::Real, float>) {
    const float least = smaller(w.rho, w.p - 0x1p-10F * q[Eq::energy]);
    return smaller(least - 1e-12F, 1e15F - larger(w.rho, q[Eq::energy])) < 0;
  }
  return false;
}

template <class Eq>
BRINK_PORTABLE Eq::Real fastest_wave(const Eq& equations, const typename Eq::Primitives& w) {
  return square_root(w.speed_squared()) + equations.sound_speed(w);
}

/// Of the fastest wave along each axis.
template <class Eq>
BRINK_PORTABLE std::array<typename Eq::Real, Eq::dimensions> wave_speeds(const Eq& equations,
                                                                         const typename Eq::Primitives& w) {
  const auto of_sound = equations.sound_speed(w);
  std::array<typename Eq::Real, Eq::dimensions> speeds;
  unrolled<Eq::dimensions>([&]<int D>() { speeds[D] = std::abs(w.velocity[D]) + of_sound; });
  return speeds;
}

template <class Eq, class Real>
BRINK_PORTABLE void check_cell(const Eq& equations, const typename Eq::State& q, Index place,
                               const WallView& walls, CellsCheck<Real>& check) {
  const auto w = equations.primitive(q);
  if (!w.is_physical()) {
    if (!walls.is_solid(place)) check.failed_place = std::min(check.failed_place, place);
    return;
  }
  const auto speeds = wave_speeds(equations, w);
  unrolled<Eq::dimensions>([&]<int D>() { raise_to(check.speed[D], speeds[D]); });
  raise_to(check.fastest, fastest_wave(equations, w));
  raise_to(check.density, w.rho);
  if (is_strained<Eq>(q, w)) check.strained = 1;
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
