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

struct Fp64 {
  using Value = double;

  template <int R>
  BRINK_PORTABLE static double increment(const Differences<R, double>& delta) {
    constexpr double epsilon = 1e-30;  // its 2R-th power is still a normal number
    const auto beta = smoothness<R, double>(delta);
    double total = beta[0];
    unrolled<R - 1>([&]<int K>() { total += beta[K + 1]; });
    const double scale = normalising_power(total);
    const double tau = scale * global_smoothness<R, double>(beta);

    // Multiplying every α by Π (β_m + ε)² replaces R divisions with products.
    std::array<double, R> squares;
    unrolled<R>([&]<int K>() { squares[K] = square(scale * beta[K] + epsilon); });
    std::array<double, R> emphasis;
    double before = 1;
    unrolled<R>([&]<int K>() {
      emphasis[K] = (squares[K] + tau * tau) * before;
      before *= squares[K];
    });
    double after = 1;
    unrolled<R>([&]<int K>() {
      emphasis[R - 1 - K] *= after;
      after *= squares[R - 1 - K];
    });

    const auto sums = blend<R, double>(delta, emphasis);
    return sums.numerator * reciprocal(sums.denominator);
  }
};

/// Keeps (τ/(β + ε))² within FP32's range when the differences sum to less than 2.
inline constexpr float fp32_epsilon = 1e-15F;

/// Weights in FP32, polynomials in FP64. The design order survives because the differences are taken before
/// rounding to FP32, and the weights are normalised after returning to FP64.
struct W32P64 {
  using Value = double;

  template <int R>
  BRINK_PORTABLE static double increment(const Differences<R, double>& delta) {
    double total = std::abs(delta[0]);
    unrolled<2 * R - 3>([&]<int J>() { total += std::abs(delta[J + 1]); });
    const double scale = normalising_power(total);
    Differences<R, float> narrow;
    unrolled<2 * R - 2>([&]<int J>() { narrow[J] = static_cast<float>(scale * delta[J]); });

    const auto beta = smoothness<R, float>(narrow);
    const float tau = global_smoothness<R, float>(beta);
    std::array<double, R> emphasis;
    unrolled<R>([&]<int K>() { emphasis[K] = 1.0 + square(tau * reciprocal(beta[K] + fp32_epsilon)); });

    const auto sums = blend<R, double>(delta, emphasis);
    return sums.numerator * reciprocal(sums.denominator);
  }
};

/// Everything in double-float, for GPUs on which FP64 is scarce.
struct Df {
  using Value = DoubleFloat;

  template <int R>
  BRINK_PORTABLE static DoubleFloat increment(const Differences<R, DoubleFloat>& delta) {
    float total = 1e-36F;  // keeps both powers of two normal
    unrolled<2 * R - 2>([&]<int J>() { total += std::abs(delta[J].high); });
    const float scale = normalising_power(total);
    Differences<R, DoubleFloat> scaled;
    unrolled<2 * R - 2>([&]<int J>() { scaled[J] = delta[J].times_power_of_two(scale); });

    const auto beta = smoothness<R, DoubleFloat>(scaled);
    const DoubleFloat tau = global_smoothness<R, DoubleFloat>(beta);
    std::array<DoubleFloat, R> emphasis;
    unrolled<R>([&]<int K>() {
      emphasis[K] = DoubleFloat(1, 0) + square(tau / (beta[K] + DoubleFloat(fp32_epsilon, 0)));
    });

    const auto sums = blend<R, DoubleFloat>(scaled, emphasis);
    return (sums.numerator / sums.denominator).times_power_of_two(normalising_power(scale));
  }
};

/// The value at a face less the middle one of the 2R − 1 values f[0], f[step], ..., which are listed from
/// upwind. The face follows the middle one.
template <int R, class Placement, class Step>
BRINK_PORTABLE Placement::Value increment(const typename Placement::Value* f, Step step) {
  Differences<R, typename Placement::Value> delta;
  unrolled<2 * R - 2>([&]<int J>() { delta[J] = f[(J + 1) * step] - f[J * step]; });
  return Placement::template increment<R>(delta);
}

/// The value at that face.
template <int R, class Placement, class Step>
BRINK_PORTABLE Placement::Value reconstruct(const typename Placement::Value* f, Step step) {
  return f[(R - 1) * step] + increment<R, Placement>(f, step);
}

}  // namespace brink::weno
