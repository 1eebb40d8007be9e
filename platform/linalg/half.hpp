#pragma once

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

#include <algorithm>
#include <cstdint>

#include "brink/table.hpp"
#include "platform/device/portable.hpp"

namespace brink {

/// An IEEE binary16 number. It only stores: tensor cores multiply it, and the CPU widens it first.
struct Half {
  static constexpr float largest = 65504;

  std::uint16_t bits = 0;

  Half() = default;

  /// Rounds to nearest, ties to even. The magnitude must not exceed the largest.
  BRINK_PORTABLE explicit Half(float value) {
#ifdef __CUDA_ARCH__
    bits = __half_as_ushort(__float2half_rn(value));
#else
    // Adding 2^13 times the value's binade leaves it rounded to 11 bits, counted in the sum's last places.
    const auto all = bits_as<std::uint32_t>(value);
    const std::uint32_t binade = std::max(all & 0x7f800000U, smallest_normal);
    const std::uint32_t carrier = binade + (13U << 23);
    const float sum = bits_as<float>(all & 0x7fffffffU) + bits_as<float>(carrier);
    const std::uint32_t steps = bits_as<std::uint32_t>(sum) - carrier;
    bits = static_cast<std::uint16_t>((all >> 16 & 0x8000U) | (((binade - smallest_normal) >> 13) + steps));
#endif
  }
  BRINK_PORTABLE explicit Half(double value) : Half(static_cast<float>(value)) {}

  [[nodiscard]] BRINK_PORTABLE float widened() const {
#ifdef __CUDA_ARCH__
    return __half2float(__ushort_as_half(bits));
#else
    const std::uint32_t magnitude = bits & 0x7fffU;
    const float absolute = magnitude < 0x400U
                               ? static_cast<float>(static_cast<int>(magnitude)) * 0x1p-24F
                               : bits_as<float>((magnitude << 13) + smallest_normal - (1U << 23));
    return (bits & 0x8000U) != 0 ? -absolute : absolute;
#endif
  }

 private:
  static constexpr std::uint32_t smallest_normal = 0x38800000U;  // 2^-14 as a float
};

/// Widens an array on the CPU.
void widen(const Half* from, float* to, Index count);

}  // namespace brink
