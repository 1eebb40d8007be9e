// The hybrid scheme: a face whose stencil is smooth takes the linear scheme of the same order, which WENO
// would all but reproduce there at many times the cost. The functions take a line that starts at the first of
// the face's 2R cells.
#pragma once

#include <cmath>
#include <limits>

#include "reconstruction/coefficients.hpp"
#include "solver/scheme/splitting.hpp"

namespace brink::solver {

/// A fourth difference of this share of the density or the pressure makes a stencil rough.
inline constexpr double rough_share = 1e-3;

/// A line as the test of roughness sees it.
template <class Eq, class Cells>
struct GaugedLine {
  const Eq& equations;
  const Cells& line;

  [[nodiscard]] BRINK_PORTABLE Eq::Real rho(int cell) const {
    return equations.gauged_density([&](int slot) { return static_cast<Eq::Real>(line.at(slot, cell)); });
  }
  [[nodiscard]] BRINK_PORTABLE Eq::Real p(int cell) const { return static_cast<Eq::Real>(line.p(cell)); }
};

template <class Eq, class Cells>
BRINK_PORTABLE GaugedLine<Eq, Cells> gauged(const Eq& equations, const Cells& line) {
  return {equations, line};
}

/// Of the five cells from that one on.
template <class Real, class Cells>
BRINK_PORTABLE bool are_rough(const Cells& line, int first) {
  const auto is_uneven = [&](const auto& value_at) {
    const auto f = [&](int n) { return static_cast<Real>(value_at(first + n)); };
    const Real fourth = multiply_add(Real(6), f(2), multiply_add(Real(-4), f(1) + f(3), f(0) + f(4)));
    return static_cast<int>(std::abs(fourth) >= Real(rough_share) * f(2));
  };
  return (is_uneven([&](int cell) { return line.rho(cell); }) |
          is_uneven([&](int cell) { return line.p(cell); })) != 0;
}

/// A face is rough if any of that many fives of cells in its stencil are.
template <int R>
inline constexpr int fives_in_a_stencil = 2 * R - 4;

template <int R, class Real, class Cells>
BRINK_PORTABLE bool is_rough_face(const Cells& line) {
  int count = 0;
  unrolled<fives_in_a_stencil<R>>([&]<int N>() { count |= are_rough<Real>(line, N) ? 1 : 0; });
  return count != 0;
}

/// The linear scheme's factor for the j-th of its 2R − 1 values from upwind, and 0 for the one after them.
template <int R>
constexpr double linear_factor(int j) {
  const auto of_difference = [](int n) {
    return n >= 0 && n < 2 * R - 2 ? weno::coefficients<R>.linear[n] : 0;
  };
  return of_difference(j - 1) - of_difference(j) + (j == R - 1 ? 1 : 0);
}

/// One variable's flux: a central interpolation of the cells' fluxes, less the speed times a difference of
/// order 2R − 1. Where the fluxes are equal, it is exactly what WENO gives.
template <int R, class Eq, class Value, class Stride, class FluxAt>
BRINK_PORTABLE Eq::Real linear_flux(const Line<Eq, Value, Stride>& line, int slot, typename Eq::Real speed,
                                    const FluxAt& flux_at) {
  using Real = Eq::Real;
  const auto sum_at = [&](int distance) { return flux_at(R - 1 - distance) + flux_at(R + distance); };
  const auto drop_at = [&](int distance) {
    return line.at(slot, R - 1 - distance) - line.at(slot, R + distance);
  };
  const Value nearest = sum_at(0);
  Value central = unfused_product(Value(0.5), nearest);
  Value damping;
  unrolled<R>([&]<int M>() {
    constexpr Value even((linear_factor<R>(R - 1 - M) + linear_factor<R>(R + M)) / 2);
    constexpr Value odd((linear_factor<R>(R - 1 - M) - linear_factor<R>(R + M)) / 2);
    if constexpr (M == 0) {
      damping = unfused_product(odd, drop_at(M));
    } else {
      central = multiply_add(even, sum_at(M) - nearest, central);
      damping = multiply_add(odd, drop_at(M), damping);
    }
  });
  const auto flux = static_cast<Real>(multiply_add(Value(speed), damping, central));
  // A carried density is 0 in most of the gas, so no rounding would stop its traces from running ahead.
  if (Eq::carried > 0 && slot > Eq::energy) {
    const Real least = square(std::numeric_limits<Real>::epsilon()) * speed;
    return std::abs(flux) < least * static_cast<Real>(line.rho(R - 1) + line.rho(R)) ? 0 : flux;
  }
  // Normal momentum loses such a flux to rounding beside the pressure. If the other momenta kept theirs, it
  // would run far ahead of every wave, down to the smallest number, and no tile could be skipped.
  const bool is_shear = slot > Eq::momentum && slot - Eq::momentum < Eq::dimensions;
  const Real rounding = is_shear ? std::numeric_limits<Real>::epsilon() / 4 : 0;
  if (std::is_same_v<Real, float> && !is_shear) return flux;  // its kernels know the slot when compiled
  return std::abs(flux) < rounding * static_cast<Real>(line.p(R - 1) + line.p(R)) ? 0 : flux;
}

/// Of all variables.
template <int R, class Cells, class Real>
BRINK_PORTABLE Cells::Equations::State linear_flux(const Cells& line, const SplittingSpeed<Real>& splitting) {
  const Real speed = splitting.of_all_waves(line, R - 1);
  typename Cells::Equations::State flux;
  unrolled<Cells::Equations::variables>([&]<int V>() {
    flux[V] = linear_flux<R>(line, V, speed, [&](int cell) { return line.flux(V, cell); });
  });
  return flux;
}

}  // namespace brink::solver
