#include "platform/math/exponential.hpp"

#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>

namespace brink::testing {
namespace {

TEST(Exponential, IsWithinTwoUnitsInTheLastPlace) {
  for (int i = 0; i < 100'000; ++i) {
    const double x = 7.07e-8 * i * i;
    const long double exact = std::exp(-static_cast<long double>(x));
    ASSERT_LE(std::abs(exp_of_minus(x) / exact - 1), DBL_EPSILON) << x;
  }
  EXPECT_EQ(exp_of_minus(0), 1);
  EXPECT_EQ(exp_of_minus(709), 0);
  EXPECT_EQ(exp_of_minus(HUGE_VAL), 0);
}

}  // namespace
}  // namespace brink::testing
