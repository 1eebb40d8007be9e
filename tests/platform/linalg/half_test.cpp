#include "platform/linalg/half.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace brink::testing {
namespace {

constexpr int largest_finite = 0x7bff;

/// The value of a bit pattern, by IEEE 754's definition.
float value_of(int bits) {
  const int exponent = bits >> 10;
  const auto fraction = static_cast<float>(bits & 0x3ff);
  return exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
}

TEST(Half, HoldsEveryFiniteValueExactly) {
  for (int bits = 0; bits <= largest_finite; ++bits) {
    ASSERT_EQ(Half(value_of(bits)).bits, bits);
    ASSERT_EQ(Half(-value_of(bits)).widened(), -value_of(bits));
  }
}

TEST(Half, RoundsToNearestWithTiesToEven) {
  for (int bits = 0; bits < largest_finite; ++bits) {
    const float middle = (value_of(bits) + value_of(bits + 1)) / 2;
    ASSERT_EQ(Half(std::nextafter(middle, 0.0F)).bits, bits);
    ASSERT_EQ(Half(middle).bits, bits + bits % 2);
    ASSERT_EQ(Half(std::nextafter(middle, 1e9F)).bits, bits + 1);
  }
}

}  // namespace
}  // namespace brink::testing
