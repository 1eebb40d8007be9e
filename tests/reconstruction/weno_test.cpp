#include <gtest/gtest.h>

#include "numbers.hpp"
#include "reconstruction/lossy_placements.hpp"

namespace brink::testing {
namespace {

template <int R, class Placement>
double reconstruct(std::span<const double> values) {
  std::vector<typename Placement::Value> stored(values.size());
  std::ranges::transform(values, stored.begin(),
                         [](double value) { return typename Placement::Value(value); });
  return static_cast<double>(weno::reconstruct<R, Placement>(stored.data(), 1));
}

/// WENO5-Z as Borges et al. (2008) print it, but for ε.
double textbook_weno5(std::span<const double> f) {
  const std::array p{(2 * f[0] - 7 * f[1] + 11 * f[2]) / 6, (-f[1] + 5 * f[2] + 2 * f[3]) / 6,
                     (2 * f[2] + 5 * f[3] - f[4]) / 6};
  const std::array beta{13.0 / 12 * square(f[0] - 2 * f[1] + f[2]) + square(f[0] - 4 * f[1] + 3 * f[2]) / 4,
                        13.0 / 12 * square(f[1] - 2 * f[2] + f[3]) + square(f[1] - f[3]) / 4,
                        13.0 / 12 * square(f[2] - 2 * f[3] + f[4]) + square(3 * f[2] - 4 * f[3] + f[4]) / 4};
  const std::array d{0.1, 0.6, 0.3};
  double sum = 0;
  double total = 0;
  for (int k = 0; k < 3; ++k) {
    const double alpha = d[k] * (1 + square((beta[0] - beta[2]) / (beta[k] + square(1e-6 * f[2]))));
    sum += alpha * p[k];
    total += alpha;
  }
  return sum / total;
}

TEST(Weno, MatchesTheTextbookOnRoughData) {
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    const std::vector<double> f = normals(5, seed);
    ASSERT_NEAR((reconstruct<3, weno::Fp64>(f)), textbook_weno5(f), 1e-13);
    ASSERT_NEAR((reconstruct<3, weno::Df>(f)), textbook_weno5(f), 1e-12);
    ASSERT_NEAR((reconstruct<3, weno::W32P64>(f)), textbook_weno5(f), 1e-5);
    ASSERT_NEAR((reconstruct<3, weno::Fp32>(f)), textbook_weno5(f), 1e-5);
    ASSERT_NEAR((reconstruct<3, weno::W32P64Naive>(f)), textbook_weno5(f), 1e-3);
  }
}

TEST(Weno, MatchesTheTextbookWhereEpsilonMatters) {
  for (const double roughness : {1e-7, 1e-6, 1e-5}) {
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
      std::vector<double> f = normals(5, seed);
      for (double& value : f) value = -3 * (1 + roughness * value);
      ASSERT_NEAR((reconstruct<3, weno::Fp64>(f)), textbook_weno5(f), 1e-13);
      ASSERT_NEAR((reconstruct<3, weno::Df>(f)), textbook_weno5(f), 1e-5 * roughness);
      ASSERT_NEAR((reconstruct<3, weno::W32P64>(f)), textbook_weno5(f), 1e-5 * roughness);
    }
  }
}

TEST(Weno, SmoothnessOfAParabolaIsItsIntegratedDerivatives) {
  // For f = x² + 3x, β = ∫ (2x + 3)² + 2² over [−1/2, 1/2], on every stencil. Cell averages differ by 2i + 4.
  unrolled<3>([&]<int Extra>() {
    constexpr int r = 3 + Extra;
    weno::Differences<r, double> delta;
    for (int j = 0; j < 2 * r - 2; ++j) delta[j] = 2 * (j - r + 1) + 4;
    const double common_factor = r == 3 ? 4 : 1;
    for (const double beta : weno::smoothness<r, double>(delta))
      EXPECT_NEAR(beta / common_factor, 1.0 / 3 + 9 + 4, 1e-11);
  });
}

template <class Placement>
class EachPlacement : public ::testing::Test {};
using Placements = ::testing::Types<weno::Fp64, weno::W32P64, weno::Df>;
TYPED_TEST_SUITE(EachPlacement, Placements, );

TYPED_TEST(EachPlacement, KeepsAUniformField) {
  unrolled<3>([&]<int Extra>() {
    for (const double value : {0.0, 0x1p-40, 101325.0}) {
      EXPECT_EQ((reconstruct<3 + Extra, TypeParam>(std::vector(9, value))), value);
    }
  });
}

TYPED_TEST(EachPlacement, DoesNotDependOnUnits) {
  unrolled<3>([&]<int Extra>() {
    const std::vector<double> f = normals(9, 3);
    for (const double unit : {0x1p-60, 0x1p60}) {
      std::vector<double> scaled = f;
      for (double& value : scaled) value *= unit;
      EXPECT_EQ((reconstruct<3 + Extra, TypeParam>(scaled)), (unit * reconstruct<3 + Extra, TypeParam>(f)));
    }
  });
}

TYPED_TEST(EachPlacement, IgnoresAJumpOfManyDecadesBesideTheFace) {
  unrolled<3>([&]<int Extra>() {
    constexpr int r = 3 + Extra;
    std::vector f(2 * r - 1, 1e-9);
    std::fill(f.begin() + r, f.end(), 1e3);
    EXPECT_NEAR((reconstruct<r, TypeParam>(f)), 1e-9, 1e-18);
  });
}

TYPED_TEST(EachPlacement, OverflowsOnNoPatternOfJumps) {
  unrolled<3>([&]<int Extra>() {
    for (unsigned pattern = 0; pattern < 512; ++pattern) {
      std::vector<double> f(9);
      for (unsigned i = 0; i < 9; ++i) f[i] = 1.99 * (pattern >> i & 1U);
      ASSERT_NEAR((reconstruct<3 + Extra, TypeParam>(f)), 1, 4) << pattern;
    }
  });
}

TEST(DoubleFloat, KeepsAbout47Bits) {
  const std::vector<double> values = normals(20'000, 5);
  for (std::size_t i = 0; i < values.size(); i += 2) {
    const DoubleFloat x(values[i]);
    const DoubleFloat y(values[i + 1]);
    const auto a = static_cast<double>(x);
    const auto b = static_cast<double>(y);
    constexpr double bound = 0x1p-45;
    ASSERT_NEAR(static_cast<double>(x + y), a + b, bound * (std::abs(a) + std::abs(b)));
    ASSERT_NEAR(static_cast<double>(x * y), a * b, bound * std::abs(a * b));
    ASSERT_NEAR(static_cast<double>(x / y), a / b, bound * std::abs(a / b));
  }
}

}  // namespace
}  // namespace brink::testing
