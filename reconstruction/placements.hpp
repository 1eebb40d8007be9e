// A placement says in which arithmetic each part of WENO-Z runs. It has a type `Value`, in which the stencil
// is stored, and `increment`, the face value less the upwind cell's.
//
// The weights are α_k = d_k (1 + (τ/(β_k + ε))²). Every placement first scales the stencil by a power of two,
// so nothing overflows beside a jump. ε is (10⁻⁶ × size)², where the size is that of the flux in the upwind
// cell, plus a far smaller part that is relative to the stencil's differences. So the weights do not depend
// on units.
#pragma once

#include <array>
#include <cmath>

#include "reconstruction/double_float.hpp"
#include "reconstruction/scaling.hpp"
#include "reconstruction/weno_z.hpp"

namespace brink::weno {

/// Differences below this share of the size count as smooth. Weights that reacted to them would amplify
/// wiggles where the flow is nearly uniform, until a fine grid gave a worse answer than a coarse one.
inline constexpr double negligible_share = 1e-6;

/// √ε for a size of 1, in the units of smoothness().
template <int R>
inline constexpr double root_of_epsilon = R == 3 ? 2 * negligible_share : negligible_share;

template <int R>
BRINK_PORTABLE double weighted_mean(const Differences<R, double>& delta, const std::array<double, R>& z) {
  const auto sums = weighted_sums<R, double>(delta, z);
  return unfused_product(sums.numerator, reciprocal(sums.denominator));
}

struct Fp64 {
  using Value = double;
  static constexpr bool keeps_order = true;

  template <int R>
  BRINK_PORTABLE static double increment(const Differences<R, double>& delta, double size) {
    constexpr double least_epsilon = 1e-30;  // its 2R-th power is still a normal number
    const double root = unfused_product(root_of_epsilon<R>, size);
    const double floor = unfused_product(root, root);
    const auto beta = smoothness<R, double>(delta);
    // The outer stencils hold every difference between them, so they bound the others' β.
    const double scale = normalising_power(beta[0] + beta[R - 1] + floor);
    const double epsilon = multiply_add(scale, floor, least_epsilon);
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

/// ε for a stencil whose differences have been multiplied by `scale`, and so sum to less than 2.
template <int R>
BRINK_PORTABLE float fp32_epsilon(float size, float scale) {
  // These keep (τ/(β + ε))² within FP32's range. At the upper one, the weights are already linear.
  constexpr float least_epsilon = 1e-15F;
  constexpr float largest_root = 0x1p16F;
  constexpr auto share = static_cast<float>(root_of_epsilon<R>);
  const float unbounded = unfused_product(scale, share * std::abs(size));
  const float root = unbounded < largest_root ? unbounded : largest_root;
  return multiply_add(root, root, least_epsilon);
}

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
BRINK_PORTABLE std::array<float, R> fp32_z_factors(const std::array<float, R>& beta, float epsilon) {
  const float tau = global_smoothness<R, float>(beta);
  std::array<float, R> z;
  unrolled<R>([&]<int K>() {
    const float ratio = tau * reciprocal(beta[K] + epsilon);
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
  BRINK_PORTABLE static std::array<double, R> z_factors(const Differences<R, double>& delta, double size) {
    const auto [scaled, scale] = normalised(delta);
    const auto narrow =
        fp32_z_factors<R>(smoothness<R, float>(scaled), fp32_epsilon<R>(static_cast<float>(size), scale));
    std::array<double, R> wide;
    unrolled<R>([&]<int K>() { wide[K] = widened(narrow[K]); });
    return wide;
  }

  template <int R>
  BRINK_PORTABLE static double increment(const Differences<R, double>& delta, double size) {
    return weighted_mean<R>(delta, z_factors<R>(delta, size));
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
  BRINK_PORTABLE static std::array<DoubleFloat, R> z_factors(const Normalised<DoubleFloat, 2 * R - 2>& scaled,
                                                             float size) {
    const DoubleFloat epsilon(fp32_epsilon<R>(size, scaled.scale), 0);
    const auto beta = smoothness<R, DoubleFloat>(scaled.values);
    const DoubleFloat tau = global_smoothness<R, DoubleFloat>(beta);
    std::array<DoubleFloat, R> result;
    unrolled<R>([&]<int K>() { result[K] = DoubleFloat(1, 0) + square(tau / (beta[K] + epsilon)); });
    return result;
  }

  template <int R>
  BRINK_PORTABLE static DoubleFloat increment(const Differences<R, DoubleFloat>& delta, DoubleFloat size) {
    const auto scaled = normalised(delta);
    const auto sums = weighted_sums<R, DoubleFloat>(scaled.values, z_factors<R>(scaled, size.high));
    return (sums.numerator / sums.denominator).times_power_of_two(normalising_power(scaled.scale));
  }
};

/// The value at a face less the middle one of the 2R − 1 values f[0], f[step], ..., which are listed from
/// upwind. The face follows the middle one. The size, whose sign is ignored, sets ε.
template <int R, class Placement, class Step>
BRINK_PORTABLE Placement::Value increment(const typename Placement::Value* f, Step step,
                                          typename Placement::Value size) {
  Differences<R, typename Placement::Value> delta;
  unrolled<2 * R - 2>([&]<int J>() { delta[J] = f[(J + 1) * step] - f[J * step]; });
  return Placement::template increment<R>(delta, size);
}

/// The value at that face.
template <int R, class Placement, class Step>
BRINK_PORTABLE Placement::Value reconstruct(const typename Placement::Value* f, Step step) {
  const typename Placement::Value upwind = f[(R - 1) * step];
  return upwind + increment<R, Placement>(f, step, upwind);
}

}  // namespace brink::weno
