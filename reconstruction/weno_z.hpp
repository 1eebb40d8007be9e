// The parts of WENO-Z (Borges et al. 2008), in any arithmetic T. placements.hpp chooses T for each part.
#pragma once

#include <array>

#include "platform/device/portable.hpp"
#include "reconstruction/coefficients.hpp"

namespace brink::weno {

/// The first differences of 2R − 1 values, upwind first. Stencil k uses those from the k-th on.
template <int R, class T>
using Differences = std::array<T, 2 * R - 2>;

inline constexpr double curvature_weight = 13.0 / 3;

/// At order 5, in Jiang and Shu's own form. A bend is a stencil's squared curvature times that weight.
template <class T>
BRINK_PORTABLE std::array<T, 3> smoothness_of_three(const Differences<3, T>& delta,
                                                    const std::array<T, 3>& bends) {
  std::array<T, 3> beta{multiply_add(T(-3.0), delta[1], delta[0]), delta[1] + delta[2],
                        multiply_add(T(-3.0), delta[2], delta[3])};
  unrolled<3>([&]<int K>() { beta[K] = multiply_add(beta[K], beta[K], bends[K]); });
  return beta;
}

/// β_k for every stencil, times a common factor.
template <int R, class T>
BRINK_PORTABLE std::array<T, R> smoothness(const Differences<R, T>& delta) {
  std::array<T, R> beta;
  if constexpr (R == 3) {
    std::array<T, 3> bends;
    unrolled<3>([&]<int K>() {
      constexpr T weight(curvature_weight);
      const T curvature = delta[K + 1] - delta[K];
      bends[K] = weight * curvature * curvature;
    });
    beta = smoothness_of_three<T>(delta, bends);
  } else {
    unrolled<R>([&]<int K>() {
      unrolled<R - 1>([&]<int M>() {
        T root = delta[K + M];
        unrolled<R - 2 - M>([&]<int J>() {
          constexpr T factor(coefficients<R>.square[K][M][M + 1 + J]);
          root = multiply_add(factor, delta[K + M + 1 + J], root);
        });
        constexpr T weight(coefficients<R>.square_weight[K][M]);
        if constexpr (M == 0) {
          beta[K] = weight * root * root;
        } else {
          beta[K] = multiply_add(weight * root, root, beta[K]);
        }
      });
    });
  }
  return beta;
}

/// ±τ; the weights use only its square.
template <int R, class T>
BRINK_PORTABLE T global_smoothness(const std::array<T, R>& beta) {
  T tau = beta[0];
  unrolled<R - 1>([&]<int K>() {
    constexpr double factor = coefficients<R>.tau[K + 1];
    if constexpr (factor != 0) tau = multiply_add(T(factor), beta[K + 1], tau);
  });
  return tau;
}

template <class T>
struct Fraction {
  T numerator;
  T denominator;
};

/// Σ α_k (p_k − f_0) over Σ α_k, where α_k = z_k d_k / d_0. Up to a common factor, z_k is 1 + (τ/(β_k + ε))².
template <int R, class T>
BRINK_PORTABLE Fraction<T> weighted_sums(const Differences<R, T>& delta, const std::array<T, R>& z) {
  if constexpr (R == 3) {
    // Written out, because the middle stencil's factors are exactly 1 and 2.
    const T upwind = multiply_add(T(5.0 / 6), delta[1], T(-1.0 / 3) * delta[0]);
    const T middle = multiply_add(T(2.0), delta[2], delta[1]);
    const T downwind = multiply_add(T(2.0), delta[2], T(-0.5) * delta[3]);
    return {multiply_add(z[2], downwind, multiply_add(z[1], middle, z[0] * upwind)),
            multiply_add(T(3.0), z[2], multiply_add(T(6.0), z[1], z[0]))};
  }
  Fraction<T> sums;
  unrolled<R>([&]<int K>() {
    constexpr double linear_weight = coefficients<R>.linear_weight[K] / coefficients<R>.linear_weight[0];
    constexpr T first_factor(linear_weight * coefficients<R>.candidate[K][0]);
    T candidate = first_factor * delta[K];
    unrolled<R - 2>([&]<int J>() {
      constexpr T factor(linear_weight * coefficients<R>.candidate[K][J + 1]);
      candidate = multiply_add(factor, delta[K + J + 1], candidate);
    });
    if constexpr (K == 0) {
      sums = {z[K] * candidate, z[K]};
    } else {
      constexpr T weight(linear_weight);
      sums = {multiply_add(z[K], candidate, sums.numerator), multiply_add(z[K], weight, sums.denominator)};
    }
  });
  return sums;
}

}  // namespace brink::weno
