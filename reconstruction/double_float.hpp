// Arithmetic on unevaluated sums of two FP32 numbers: about 48 bits, with FP32's range (Dekker 1971).
// It relies on products never fusing with sums: see unfused_product, and -ffp-contract=off on the host.
#pragma once

#include <cmath>

#include "platform/device/portable.hpp"

namespace brink {

struct alignas(8) DoubleFloat {
  float high;
  float low;

  DoubleFloat() = default;
  BRINK_PORTABLE constexpr DoubleFloat(float high_part, float low_part) : high(high_part), low(low_part) {}
  BRINK_PORTABLE constexpr explicit DoubleFloat(double value)
      : high(static_cast<float>(value)), low(static_cast<float>(value - static_cast<float>(value))) {}

  BRINK_PORTABLE explicit operator double() const { return static_cast<double>(high) + low; }

  /// Exact.
  [[nodiscard]] BRINK_PORTABLE DoubleFloat times_power_of_two(float factor) const {
    return {unfused_product(high, factor), unfused_product(low, factor)};
  }
};

/// Restores |low| ≤ ulp(high)/2, given that the correction is the smaller part.
BRINK_PORTABLE DoubleFloat renormalised(float leading, float correction) {
  const float sum = leading + correction;
  return {sum, correction - (sum - leading)};
}

BRINK_PORTABLE DoubleFloat operator+(DoubleFloat a, DoubleFloat b) {
  // Knuth's two-sum recovers what rounding took from the high parts' sum.
  const float sum = a.high + b.high;
  const float b_share = sum - a.high;
  const float error = (a.high - (sum - b_share)) + (b.high - b_share);
  return renormalised(sum, error + (a.low + b.low));
}

BRINK_PORTABLE DoubleFloat operator-(DoubleFloat a, DoubleFloat b) {
  return a + DoubleFloat(-b.high, -b.low);
}

BRINK_PORTABLE DoubleFloat operator*(DoubleFloat a, DoubleFloat b) {
  const float product = unfused_product(a.high, b.high);
  const float error = fmaf(a.high, b.high, -product);
  return renormalised(product, fmaf(a.high, b.low, fmaf(a.low, b.high, error)));
}

/// A loop that copies whole structs does not vectorise.
BRINK_PORTABLE DoubleFloat copy_of(const DoubleFloat& value) {
  return {value.high, value.low};
}

template <class Number>
BRINK_PORTABLE Number copy_of(const Number& value) {
  return value;
}

// Its operators never fuse, so code for either arithmetic can use these.
BRINK_PORTABLE DoubleFloat unfused_sum(DoubleFloat a, DoubleFloat b) {
  return a + b;
}

BRINK_PORTABLE DoubleFloat unfused_product(DoubleFloat a, DoubleFloat b) {
  return a * b;
}

BRINK_PORTABLE DoubleFloat operator/(DoubleFloat a, DoubleFloat b) {
  const float inverse = 1 / b.high;
  const float estimate = unfused_product(a.high, inverse);
  const float remainder = fmaf(-estimate, b.low, fmaf(-estimate, b.high, a.high) + a.low);
  return renormalised(estimate, unfused_product(remainder, inverse));
}

}  // namespace brink
