#pragma once

#include <cstdint>
#include <numbers>

#include "platform/device/portable.hpp"

namespace brink {

/// Fused only on a GPU. Host code that is not BRINK_VECTORISED would call a function to fuse.
BRINK_PORTABLE double quick_multiply_add(double a, double b, double c) {
#ifdef __CUDA_ARCH__
  return fma(a, b, c);
#else
  return a * b + c;
#endif
}

/// exp(−x) for x ≥ 0, within 2 units in the last place, and 0 where that would be subnormal. Unlike std::exp,
/// it has no branch or call, so a loop around it vectorises.
BRINK_PORTABLE double exp_of_minus(double x) {
  // NOLINTNEXTLINE(modernize-use-std-numbers)
  constexpr double ln2_high = 0x1.62e42feep-1;  // short enough that its multiples are exact
  constexpr double ln2_low = 0x1.a39ef35793c76p-33;
  constexpr double rounder = 0x1.8p52;  // adding it leaves the nearest integer in the low bits

  // exp(−x) = 2^k exp(r), with |r| ≤ (ln 2)/2
  const double shifted = quick_multiply_add(x, -std::numbers::log2e, rounder);
  const double k = shifted - rounder;
  const double r = quick_multiply_add(k, -ln2_low, quick_multiply_add(k, -ln2_high, -x));

  double series = 1.0 / 6227020800;
  series = quick_multiply_add(series, r, 1.0 / 479001600);
  series = quick_multiply_add(series, r, 1.0 / 39916800);
  series = quick_multiply_add(series, r, 1.0 / 3628800);
  series = quick_multiply_add(series, r, 1.0 / 362880);
  series = quick_multiply_add(series, r, 1.0 / 40320);
  series = quick_multiply_add(series, r, 1.0 / 5040);
  series = quick_multiply_add(series, r, 1.0 / 720);
  series = quick_multiply_add(series, r, 1.0 / 120);
  series = quick_multiply_add(series, r, 1.0 / 24);
  series = quick_multiply_add(series, r, 1.0 / 6);
  series = quick_multiply_add(series, r, 0.5);
  series = quick_multiply_add(series, r, 1.0);
  series = quick_multiply_add(series, r, 1.0);
  const auto scaled =
      bits_as<double>(bits_as<std::uint64_t>(series) + (bits_as<std::uint64_t>(shifted) << 52));
  return x < 708 ? scaled : 0;
}

}  // namespace brink
