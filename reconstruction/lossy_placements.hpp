// A placement that loses the design order. It exists to show why the others are built as they are.
#pragma once

#include "reconstruction/placements.hpp"

namespace brink::weno {

/// The coefficient of f_i f_j, with i ≤ j, when β_k is multiplied out over the stencil's values.
template <int R>
constexpr double expanded_smoothness(int k, int i, int j) {
  double sum = 0;
  for (int m = 0; m < R - 1; ++m) {
    const auto of_difference = [&](int n) {
      return n >= m && n < R - 1 ? coefficients<R>.square[k][m][n] : 0;
    };
    const auto of_value = [&](int n) { return of_difference(n - 1) - of_difference(n); };
    sum += coefficients<R>.square_weight[k][m] * of_value(i) * of_value(j);
  }
  return i == j ? sum : 2 * sum;
}

/// W32P64 with both roundings that cost it its order: β is multiplied out over FP32 values, where it cancels,
/// and the weights sum to one only as FP32 numbers do.
struct W32P64Naive {
  using Value = double;
  static constexpr bool keeps_order = false;

  /// It serves only component variables, whose size is the upwind value.
  template <int R>
  BRINK_PORTABLE static double increment(const Differences<R, double>& delta, double centre) {
    std::array<double, 2 * R - 1> f;
    f[R - 1] = centre;
    unrolled<R - 1>([&]<int J>() {
      f[R + J] = f[R + J - 1] + delta[R + J - 1];
      f[R - 2 - J] = f[R - 1 - J] - delta[R - 2 - J];
    });
    const std::array<float, R> weights = weights_of<R>(f);

    double value = 0;
    unrolled<R>([&]<int K>() {
      double candidate = centre;
      unrolled<R - 1>([&]<int J>() {
        constexpr double factor = coefficients<R>.candidate[K][J];
        candidate = multiply_add(factor, delta[K + J], candidate);
      });
      value = multiply_add<double>(weights[K], candidate, value);
    });
    return value - centre;
  }

  template <int R>
  BRINK_PORTABLE static std::array<float, R> weights_of(const std::array<double, 2 * R - 1>& values) {
    const auto f = scaled_fp32(values, own_scale<R>(values, 0));
    std::array<float, R> beta{};
    unrolled<R>([&]<int K>() {
      unrolled<R>([&]<int I>() {
        unrolled<R - I>([&]<int J>() {
          constexpr auto factor = static_cast<float>(expanded_smoothness<R>(K, I, I + J));
          beta[K] = multiply_add(factor * f[K + I], f[K + I + J], beta[K]);
        });
      });
      beta[K] = std::abs(beta[K]);
    });
    std::array<float, R> weights = fp32_z_factors<R>(beta, f[R - 1], 1);
    float total = 0;
    unrolled<R>([&]<int K>() {
      constexpr auto linear_weight = static_cast<float>(coefficients<R>.linear_weight[K]);
      weights[K] = unfused_product(weights[K], linear_weight);
      total += weights[K];
    });
    unrolled<R>([&]<int K>() { weights[K] *= reciprocal(total); });
    return weights;
  }
};

}  // namespace brink::weno
