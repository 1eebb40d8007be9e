// Stencils that slide along a line of values, and keep what successive faces share.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>

#include "reconstruction/placements.hpp"

namespace brink::weno {

/// Which way the values travel: the face follows the stencil's middle, or comes before it.
enum class Wind { forward, backward };

template <class T, std::size_t N>
BRINK_PORTABLE void shift_in(std::array<T, N>& values, T newest) {
  unrolled<N - 1>([&]<int J>() { values[J] = values[J + 1]; });
  values.back() = newest;
}

template <Wind From, class T, std::size_t N>
BRINK_PORTABLE std::array<T, N> upwind_first(const std::array<T, N>& values) {
  std::array<T, N> ordered;
  unrolled<N>([&]<int J>() { ordered[J] = values[From == Wind::forward ? J : N - 1 - J]; });
  return ordered;
}

template <int R, class Placement>
class PlainStencil {
 public:
  using Value = Placement::Value;

  BRINK_PORTABLE void take_in(Value value) { shift_in(values_, value); }

  template <Wind From>
  [[nodiscard]] BRINK_PORTABLE Value at_face() const {
    return reconstruct<R, Placement>(upwind_first<From>(values_).data(), 1);
  }

 private:
  std::array<Value, 2 * R - 1> values_{};
};

/// A power of two that serves every stencil whose values are at most a billion times `largest`. Differences
/// below 1e-24 of that then count as smooth.
BRINK_PORTABLE double common_scale(double largest) {
  return 0x1p20 * normalising_power(largest);
}

/// For values that have been multiplied by a common_scale(), in Fp64 or W32P64. No face then needs a scale of
/// its own. At order 5, each candidate takes its ε from its own middle cell, so that the three faces that use
/// it share that too.
template <int R, class Placement>
class PrescaledStencil {
 public:
  BRINK_PORTABLE void take_in(double value) {
    const double previous = values_.back();
    shift_in(values_, value);
    shift_in(delta_, value - previous);
    shift_in(narrow_delta_, static_cast<Narrow>(delta_.back()));
    if constexpr (R == 3) {
      constexpr auto share = static_cast<Narrow>(root_of_epsilon<R> * root_of_epsilon<R>);
      // With 1e-45, the sixth power of every β stays within FP64's range.
      constexpr auto least = static_cast<Narrow>(is_fp64 ? 1e-45 : least_fp32_epsilon);
      const auto size = static_cast<Narrow>(previous);
      const Narrow epsilon = multiply_add(unfused_product(share, size), size, least);
      const Narrow curvature = narrow_delta_[3] - narrow_delta_[2];
      shift_in(bends_, multiply_add(static_cast<Narrow>(curvature_weight) * curvature, curvature, epsilon));
    }
  }

  /// Against the line, the differences change their sign, and the increment with them.
  template <Wind From>
  [[nodiscard]] BRINK_PORTABLE double at_face() const {
    const auto sums = weighted_sums<R, double>(upwind_first<From>(delta_), z_factors<From>());
    return add_quotient(values_.front(), From == Wind::forward ? sums.numerator : -sums.numerator,
                        sums.denominator);
  }

 private:
  static constexpr bool is_fp64 = std::is_same_v<Placement, Fp64>;
  using Narrow = std::conditional_t<is_fp64, double, float>;

  template <Wind From>
  [[nodiscard]] BRINK_PORTABLE std::array<double, R> z_factors() const {
    const auto delta = upwind_first<From>(narrow_delta_);
    if constexpr (R > 3 && is_fp64) {
      return Fp64::z_factors<R>(delta, values_.front());
    } else if constexpr (R > 3) {
      return W32P64::z_factors<R>(delta, values_.front(), 1);
    } else if constexpr (is_fp64) {
      return Fp64::z_factors_of<R>(smoothness_of_three(delta, upwind_first<From>(bends_)));
    } else {
      const auto beta = smoothness_of_three(delta, upwind_first<From>(bends_));
      const float tau = global_smoothness<R, float>(beta);
      std::array<double, R> z;
      unrolled<R>([&]<int K>() { z[K] = widened(z_factor(tau, beta[K])); });
      return z;
    }
  }

  std::array<double, R> values_{};  ///< from the middle on
  Differences<R, double> delta_{};
  Differences<R, Narrow> narrow_delta_{};
  std::array<Narrow, 3> bends_{};  ///< the curvatures' parts of β, and ε
};

template <class Placement>
inline constexpr bool takes_common_scale =
    std::is_same_v<Placement, Fp64> || std::is_same_v<Placement, W32P64>;

template <int R, class Placement>
using SlidingStencil = std::conditional_t<takes_common_scale<Placement>, PrescaledStencil<R, Placement>,
                                          PlainStencil<R, Placement>>;

}  // namespace brink::weno
