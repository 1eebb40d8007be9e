// A placement says in which arithmetic each part of WENO-Z runs. It has a type `Value`, in which the stencil
// is stored, and `increment`, the face value less the upwind cell's.
//
// The weights are α_k = d_k (1 + (τ/(β_k + ε))²). Every placement first scales the stencil by a power of two,
// so ε is relative: the weights do not depend on units, and nothing overflows beside a jump.
#pragma once

#include <array>
#include <cmath>

#include "reconstruction/double_float.hpp"
#include "reconstruction/scaling.hpp"
#include "reconstruction/weno_z.hpp"

namespace brink::weno {

template <int R>
BRINK_PORTABLE double weighted_mean(const Differences<R, double>& delta, const std::array<double, R>& z) {
  const auto sums = weighted_sums<R, double>(delta, z);
  return unfused_product(sums.numerator, reciprocal(sums.denominator));
}

struct Fp64 {
  using Value = double;
  static constexpr bool keeps_order = true;

  template <int R>
  BRINK_PORTABLE static double increment(const Differences<R, double>& delta) {
    constexpr double epsilon = 1e-30;  // its 2R-th power is still a normal number
    const auto beta = smoothness<R, double>(delta);
    // The outer stencils hold every difference between them, so they bound the others' β.
    const double scale = normalising_power(beta[0] + beta[R - 1]);
    std::array<double, R> scaled;
    unrolled<R>([&]<int K>() { scaled[K] = multiply_add(scale, beta[K], epsilon); });
    const double tau_squared = square(global_smoothness<R, double>(scaled));

    // Multiplying every α by Π (β_m + ε)² replaces R divisions with products.
    std::array<double, R> others;
    double before = 1;
    unrolled<R>([&]<int K>() {
      others[K] = before;
      before *= square(scaled[K]);
    });
    double after = 1;
    std::array<double, R> z;
    unrolled<R>([&]<int K>() {
      z[R - 1 - K] = multiply_add(tau_squared, others[R - 1 - K] * after, before);
      after *= square(scaled[R - 1 - K]);
    });

    return weighted_mean<R>(delta, z);
  }
};

/// Keeps (τ/(β + ε))² within FP32's range when the differences sum to less than 2.
inline constexpr float fp32_epsilon = 1e-15F;

template <class T, std::size_t N>
struct Normalised {
  std::array<T, N> values;  ///< whose magnitudes sum to between 1 and 2
  float scale;
};

/// Rounds before it scales, so that successive faces share their conversions.
template <class T, std::size_t N>
BRINK_PORTABLE Normalised<float, N> normalised(const std::array<T, N>& values) {
  Normalised<float, N> result;
  float total = 1e-36F;  // keeps the power of two normal, and its inverse
  unrolled<N>([&]<int J>() { total += std::abs(static_cast<float>(values[J])); });
  result.scale = normalising_power(total);
  unrolled<N>(
      [&]<int J>() { result.values[J] = unfused_product(result.scale, static_cast<float>(values[J])); });
  return result;
}

template <int R>
BRINK_PORTABLE std::array<float, R> fp32_z_factors(const std::array<float, R>& beta) {
  const float tau = global_smoothness<R, float>(beta);
  std::array<float, R> z;
  unrolled<R>([&]<int K>() {
    const float ratio = tau * reciprocal(beta[K] + fp32_epsilon);
    z[K] = multiply_add(ratio, ratio, 1.0F);
  });
  return z;
}

/// Weights in FP32, polynomials in FP64. The design order survives because the differences are taken before
/// rounding to FP32, and the weights are normalised after returning to FP64.
struct W32P64 {
  using Value = double;
  static constexpr bool keeps_order = true;

  template <int R>
  BRINK_PORTABLE static std::array<double, R> z_factors(const Differences<R, double>& delta) {
    const auto narrow = fp32_z_factors<R>(smoothness<R, float>(normalised(delta).values));
    std::array<double, R> wide;
    unrolled<R>([&]<int K>() { wide[K] = widened(narrow[K]); });
    return wide;
  }

  template <int R>
  BRINK_PORTABLE static double increment(const Differences<R, double>& delta) {
    return weighted_mean<R>(delta, z_factors<R>(delta));
  }
};

/// Everything in double-float, for GPUs on which FP64 is scarce.
struct Df {
  using Value = DoubleFloat;
  static constexpr bool keeps_order = true;

  template <std::size_t N>
  BRINK_PORTABLE static Normalised<DoubleFloat, N> normalised(const std::array<DoubleFloat, N>& values) {
    std::array<float, N> high;
    unrolled<N>([&]<int J>() { high[J] = values[J].high; });
    Normalised<DoubleFloat, N> result;
    result.scale = weno::normalised(high).scale;
    unrolled<N>([&]<int J>() { result.values[J] = values[J].times_power_of_two(result.scale); });
    return result;
  }

  template <int R>
  BRINK_PORTABLE static std::array<DoubleFloat, R> z_factors(const Differences<R, DoubleFloat>& scaled) {
    const auto beta = smoothness<R, DoubleFloat>(scaled);
    const DoubleFloat tau = global_smoothness<R, DoubleFloat>(beta);
    std::array<DoubleFloat, R> result;
    unrolled<R>([&]<int K>() {
      result[K] = DoubleFloat(1, 0) + square(tau / (beta[K] + DoubleFloat(fp32_epsilon, 0)));
    });
    return result;
  }

  template <int R>
  BRINK_PORTABLE static DoubleFloat increment(const Differences<R, DoubleFloat>& delta) {
    const auto scaled = normalised(delta);
    const auto sums = weighted_sums<R, DoubleFloat>(scaled.values, z_factors<R>(scaled.values));
    return (sums.numerator / sums.denominator).times_power_of_two(normalising_power(scaled.scale));
  }
};

/// The value at a face less the middle one of the 2R − 1 values f[0], f[step], ..., which are listed from
/// upwind. The face follows the middle one.
template <int R, class Placement, class Step>
BRINK_PORTABLE Placement::Value increment(const typename Placement::Value* f, Step step) {
  Differences<R, typename Placement::Value> delta;
  unrolled<2 * R - 2>([&]<int J>() { delta[J] = f[(J + 1) * step] - f[J * step]; });
  if constexpr (requires { Placement::template increment<R>(delta); }) {
    return Placement::template increment<R>(delta);
  } else {
    return Placement::template increment<R>(delta, f[(R - 1) * step]);
  }
}

/// The value at that face.
template <int R, class Placement, class Step>
BRINK_PORTABLE Placement::Value reconstruct(const typename Placement::Value* f, Step step) {
  return f[(R - 1) * step] + increment<R, Placement>(f, step);
}

}  // namespace brink::weno
