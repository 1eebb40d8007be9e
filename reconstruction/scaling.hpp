// Cheap substitutes for division and conversion.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "platform/device/portable.hpp"

namespace brink {

/// The power of two that brings a positive normal x into [1, 2). Zero gives a large finite number.
BRINK_PORTABLE double normalising_power(double x) {
  constexpr std::uint64_t exponent = 0x7ffULL << 52;
  return bits_as<double>((0x7feULL << 52) - (bits_as<std::uint64_t>(x) & exponent));
}

BRINK_PORTABLE float normalising_power(float x) {
  constexpr std::uint32_t exponent = 0xffU << 23;
  return bits_as<float>((0xfeU << 23) - (bits_as<std::uint32_t>(x) & exponent));
}

/// Multiplies numbers that are not negative by the power of two that brings the larger of the first and the
/// last into [1, 2), and raises each to about 2⁻¹⁰⁰ at least. The GPU does it on integers, to spare its FP64
/// units.
template <std::size_t N>
BRINK_PORTABLE std::array<double, N> normalised_by_ends(std::array<double, N> values) {
  constexpr int least_exponent = -100;
#ifdef __CUDA_ARCH__
  const int largest = max(__double2hiint(values.front()), __double2hiint(values.back()));
  const int shift = (1023 << 20) - (largest & (0x7ff << 20));
  unrolled<N>([&]<int K>() {
    values[K] = __hiloint2double(max(__double2hiint(values[K]) + shift, (1023 + least_exponent) << 20),
                                 __double2loint(values[K]));
  });
#else
  const auto least = bits_as<double>(std::uint64_t{1023 + least_exponent} << 52);
  const double scale = normalising_power(values.front() > values.back() ? values.front() : values.back());
  unrolled<N>([&]<int K>() { values[K] = scale * values[K] + least; });
#endif
  return values;
}

/// A positive normal x, to 2⁻²⁰ of itself, which is enough for a weight. Infinity becomes about 2¹²⁸. The GPU
/// moves the bits itself in one instruction, because it converts at a quarter of its FP64 rate.
BRINK_PORTABLE double widened(float x) {
#ifdef __CUDA_ARCH__
  const auto bits = bits_as<std::uint32_t>(x);
  return __hiloint2double(static_cast<int>((bits >> 3) + ((1023U - 127) << 20)), static_cast<int>(bits));
#else
  return smaller(x, 0x1.fffffep127F);
#endif
}

/// 1/x to rounding, for normal x. The GPU skips IEEE division's special cases, which cost twice the rest.
BRINK_PORTABLE double reciprocal(double x) {
#ifdef __CUDA_ARCH__
  double seed;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(seed) : "d"(x));
  const double error = fma(-x, seed, 1.0);
  return fma(seed, fma(error, error, error), seed);
#else
  return 1 / x;
#endif
}

/// 1/√x to rounding, for positive normal x.
BRINK_PORTABLE double reciprocal_root(double x) {
#ifdef __CUDA_ARCH__
  double seed;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(seed) : "d"(x));
  const double error = fma(-x * seed, seed, 1.0);
  return fma(seed * error, fma(0.375, error, 0.5), seed);
#else
  return 1 / std::sqrt(x);
#endif
}

/// √x to rounding, for x that is 0 or above 1e-280.
BRINK_PORTABLE double square_root(double x) {
#ifdef __CUDA_ARCH__
  return __dmul_rn(x, reciprocal_root(__dadd_rn(x, 1e-300)));
#else
  return std::sqrt(x);
#endif
}

BRINK_PORTABLE double quotient(double a, double b) {
#ifdef __CUDA_ARCH__
  return a * reciprocal(b);
#else
  return a / b;
#endif
}

/// sum + a / b
BRINK_PORTABLE double add_quotient(double sum, double a, double b) {
#ifdef __CUDA_ARCH__
  return fma(a, reciprocal(b), sum);
#else
  return sum + a / b;
#endif
}

BRINK_PORTABLE float reciprocal(float x) {
#ifdef __CUDA_ARCH__
  float result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
#else
  return 1 / x;
#endif
}

BRINK_PORTABLE float reciprocal_root(float x) {
#ifdef __CUDA_ARCH__
  float result;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
#else
  return 1 / std::sqrt(x);
#endif
}

BRINK_PORTABLE float square_root(float x) {
#ifdef __CUDA_ARCH__
  float result;
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
#else
  return std::sqrt(x);
#endif
}

}  // namespace brink
