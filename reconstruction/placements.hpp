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
  return quotient(sums.numerator, sums.denominator);
}

struct Fp64 {
  using Value = double;
  static constexpr bool keeps_order = true;

  template <int R>
  BRINK_PORTABLE static double increment(const Differences<R, double>& delta, double size) {
    return weighted_mean<R>(delta, z_factors<R>(delta, size));
  }

  template <int R>
  BRINK_PORTABLE static std::array<double, R> z_factors(const Differences<R, double>& delta, double size) {
    const double root = unfused_product(root_of_epsilon<R>, size);
    auto beta = smoothness<R, double>(delta);
    unrolled<R>([&]<int K>() { beta[K] = multiply_add(root, root, beta[K]); });
    // The outer stencils hold every difference between them, so they bound the others' β. The least that
    // comes back has a 2R-th power that is still a normal number.
    return z_factors_of<R>(normalised_by_ends(beta));
  }

  /// Each β includes ε.
  template <int R>
  BRINK_PORTABLE static std::array<double, R> z_factors_of(const std::array<double, R>& scaled) {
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
    return z;
  }
};

/// The power of two that brings the sum of the magnitudes and √ε to between 1 and 2.
template <int R, class T, std::size_t N>
BRINK_PORTABLE float own_scale(const std::array<T, N>& values, float size) {
  constexpr float least_total = 1e-36F;  // keeps the power of two normal, and its inverse
  float total = multiply_add(static_cast<float>(root_of_epsilon<R>), std::abs(size), least_total);
  unrolled<N>([&]<int J>() { total += std::abs(static_cast<float>(values[J])); });
  return normalising_power(total);
}

/// Rounds before it scales, so that successive faces share their conversions.
template <class T, std::size_t N>
BRINK_PORTABLE std::array<float, N> scaled_fp32(const std::array<T, N>& values, float scale) {
  std::array<float, N> result;  // the products are exact, so they may fuse
  unrolled<N>([&]<int J>() { result[J] = scale * static_cast<float>(values[J]); });
  return result;
}

/// Keeps 1/(β + ε) within FP32's range.
inline constexpr float least_fp32_epsilon = 1e-36F;

BRINK_PORTABLE float z_factor(float tau, float beta_and_epsilon) {
  const float ratio = tau * reciprocal(beta_and_epsilon);
  return multiply_add(ratio, ratio, 1.0F);
}

/// ε for a stencil whose differences have been multiplied by `scale`.
template <int R>
BRINK_PORTABLE float fp32_epsilon(float size, float scale, float tau) {
  constexpr float share_of_tau = 1e-15F;  // keeps (τ/(β + ε))² within FP32's range
  const float root = unfused_product(static_cast<float>(root_of_epsilon<R>) * scale, size);
  return multiply_add(share_of_tau, std::abs(tau), multiply_add(root, root, least_fp32_epsilon));
}

template <int R>
BRINK_PORTABLE std::array<float, R> fp32_z_factors(const std::array<float, R>& beta, float size,
                                                   float scale) {
  const float tau = global_smoothness<R, float>(beta);
  const float epsilon = fp32_epsilon<R>(size, scale, tau);
  std::array<float, R> z;
  unrolled<R>([&]<int K>() { z[K] = z_factor(tau, beta[K] + epsilon); });
  return z;
}

/// Weights in FP32, polynomials in FP64. The design order survives because the differences are taken before
/// rounding to FP32, and the weights are normalised after returning to FP64.
struct W32P64 {
  using Value = double;
  static constexpr bool keeps_order = true;

  template <int R, class T>
  BRINK_PORTABLE static std::array<double, R> z_factors(const Differences<R, T>& delta, double size,
                                                        float scale) {
    const auto narrow =
        fp32_z_factors<R>(smoothness<R, float>(scaled_fp32(delta, scale)), static_cast<float>(size), scale);
    std::array<double, R> wide;
    unrolled<R>([&]<int K>() { wide[K] = widened(narrow[K]); });
    return wide;
  }

  template <int R>
  BRINK_PORTABLE static double increment(const Differences<R, double>& delta, double size) {
    return weighted_mean<R>(delta, z_factors<R>(delta, size, own_scale<R>(delta, static_cast<float>(size))));
  }
};

/// Everything in FP32, the split fluxes included. It suits an FP32 state, and costs an FP64 one its order.
struct Fp32 {
  using Value = float;
  static constexpr bool keeps_order = false;

  template <int R>
  BRINK_PORTABLE static float increment(const Differences<R, float>& delta, float size) {
    const float scale = own_scale<R>(delta, size);
    const auto scaled = scaled_fp32(delta, scale);
    const auto sums =
        weighted_sums<R, float>(scaled, fp32_z_factors<R>(smoothness<R, float>(scaled), size, scale));
    return unfused_product(sums.numerator * reciprocal(sums.denominator), normalising_power(scale));
  }
};

/// Everything in double-float, for GPUs on which FP64 is scarce.
struct Df {
  using Value = DoubleFloat;
  static constexpr bool keeps_order = true;

  template <int R>
  struct Scaled {
    Differences<R, DoubleFloat> delta;
    float scale;

    BRINK_PORTABLE Scaled(const Differences<R, DoubleFloat>& unscaled, float size) {
      Differences<R, float> high;
      unrolled<2 * R - 2>([&]<int J>() { high[J] = unscaled[J].high; });
      scale = own_scale<R>(high, size);
      unrolled<2 * R - 2>([&]<int J>() { delta[J] = unscaled[J].times_power_of_two(scale); });
    }
  };

  template <int R>
  BRINK_PORTABLE static std::array<DoubleFloat, R> z_factors(const Scaled<R>& scaled, float size) {
    const auto beta = smoothness<R, DoubleFloat>(scaled.delta);
    const DoubleFloat tau = global_smoothness<R, DoubleFloat>(beta);
    const DoubleFloat epsilon(fp32_epsilon<R>(size, scaled.scale, tau.high), 0);
    std::array<DoubleFloat, R> result;
    unrolled<R>([&]<int K>() { result[K] = DoubleFloat(1, 0) + square(tau / (beta[K] + epsilon)); });
    return result;
  }

  template <int R>
  BRINK_PORTABLE static DoubleFloat increment(const Differences<R, DoubleFloat>& delta, DoubleFloat size) {
    const Scaled<R> scaled(delta, size.high);
    const auto sums = weighted_sums<R, DoubleFloat>(scaled.delta, z_factors<R>(scaled, size.high));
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
