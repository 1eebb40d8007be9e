// The parts of WENO-Z (Borges et al. 2008), in any arithmetic T. placements.hpp chooses T for each part.
#pragma once

#include <array>

#include "platform/portable.hpp"
#include "reconstruction/coefficients.hpp"

namespace brink::weno {

/// The first differences of 2R − 1 values, upwind first. Stencil k uses those from the k-th on.
template <int R, class T>
using Differences = std::array<T, 2 * R - 2>;

/// β_k for every stencil.
template <int R, class T>
BRINK_PORTABLE std::array<T, R> smoothness(const Differences<R, T>& delta) {
  std::array<T, R> beta;
  unrolled<R>([&]<int K>() {
    unrolled<R - 1>([&]<int M>() {
      T root = delta[K + M];
      unrolled<R - 2 - M>([&]<int J>() {
        constexpr T factor(coefficients<R>.square[K][M][M + 1 + J]);
        root = root + factor * delta[K + M + 1 + J];
      });
      constexpr T weight(coefficients<R>.square_weight[K][M]);
      if constexpr (M == 0) {
        beta[K] = weight * square(root);
      } else {
        beta[K] = beta[K] + weight * square(root);
      }
    });
  });
  return beta;
}

/// ±τ; the weights use only its square.
template <int R, class T>
BRINK_PORTABLE T global_smoothness(const std::array<T, R>& beta) {
  T tau = beta[0];
  unrolled<R - 1>([&]<int K>() {
    constexpr double factor = coefficients<R>.tau[K + 1];
    if constexpr (factor != 0) tau = tau + T(factor) * beta[K + 1];
  });
  return tau;
}

template <class T>
struct Fraction {
  T numerator;
  T denominator;
};

/// Σ α_k (p_k − f_0) over Σ α_k, where α_k = d_k × emphasis[k].
template <int R, class T>
BRINK_PORTABLE Fraction<T> blend(const Differences<R, T>& delta, const std::array<T, R>& emphasis) {
  Fraction<T> sums;
  unrolled<R>([&]<int K>() {
    constexpr double linear_weight = coefficients<R>.linear_weight[K];
    constexpr T first_factor(linear_weight * coefficients<R>.candidate[K][0]);
    T candidate = first_factor * delta[K];
    unrolled<R - 2>([&]<int J>() {
      constexpr T factor(linear_weight * coefficients<R>.candidate[K][J + 1]);
      candidate = candidate + factor * delta[K + J + 1];
    });
    if constexpr (K == 0) {
      sums = {emphasis[K] * candidate, emphasis[K] * T(linear_weight)};
    } else {
      sums = {sums.numerator + emphasis[K] * candidate, sums.denominator + emphasis[K] * T(linear_weight)};
    }
  });
  return sums;
}

}  // namespace brink::weno
