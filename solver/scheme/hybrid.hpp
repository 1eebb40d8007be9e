// The hybrid scheme: a face whose stencil is smooth takes the linear scheme of the same order, which WENO
// would all but reproduce there at many times the cost. The functions take a line that starts at the first of
// the face's 2R cells.
#pragma once

#include <cmath>

#include "reconstruction/coefficients.hpp"
#include "solver/scheme/splitting.hpp"

namespace brink::solver {

/// A fourth difference of this share of the density or the pressure makes a stencil rough.
inline constexpr double rough_share = 1e-3;

/// Of the five cells from that one on.
template <class Cells>
BRINK_PORTABLE bool are_rough(const Cells& line, int first) {
  const auto is_uneven = [&](const auto& value_at) {
    const auto f = [&](int n) { return static_cast<double>(value_at(first + n)); };
    const double fourth = multiply_add(6.0, f(2), multiply_add(-4.0, f(1) + f(3), f(0) + f(4)));
    return static_cast<int>(std::abs(fourth) >= rough_share * f(2));
  };
  return (is_uneven([&](int cell) { return line.at(0, cell); }) |
          is_uneven([&](int cell) { return line.p(cell); })) != 0;
}

/// A face is rough if any of that many fives of cells in its stencil are.
template <int R>
inline constexpr int fives_in_a_stencil = 2 * R - 4;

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
template <int R, int Dim, class Value, class Stride, class FluxAt>
BRINK_PORTABLE double linear_flux(const Line<Dim, Value, Stride>& line, int slot, double speed,
                                  const FluxAt& flux_at) {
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
  const auto flux = static_cast<double>(multiply_add(Value(speed), damping, central));
  // Normal momentum loses such a flux to rounding beside the pressure. If the other momenta kept theirs, it
  // would run far ahead of every wave, down to the smallest number, and no tile could be skipped.
  const double rounding = slot > 1 && slot != Dim + 1 ? 0x1p-54 : 0;
  return std::abs(flux) < rounding * static_cast<double>(line.p(R - 1) + line.p(R)) ? 0 : flux;
}

}  // namespace brink::solver
