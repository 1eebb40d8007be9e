// Cheap substitutes for division and conversion.
#pragma once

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

/// A positive normal x, exactly. The GPU moves the bits itself, because it converts at a quarter of its FP64
/// rate.
BRINK_PORTABLE double widened(float x) {
#ifdef __CUDA_ARCH__
  const auto bits = bits_as<std::uint32_t>(x);
  return __hiloint2double(static_cast<int>((bits >> 3) + ((1023U - 127) << 20)),
                          static_cast<int>(bits << 29));
#else
  return x;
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

BRINK_PORTABLE float reciprocal(float x) {
#ifdef __CUDA_ARCH__
  float result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
#else
  return 1 / x;
#endif
}

}  // namespace brink
