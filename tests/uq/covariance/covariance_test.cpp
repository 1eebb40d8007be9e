#include <functional>

#include "devices.hpp"
#include "numbers.hpp"
#include "uq/covariance/kernel.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(CovarianceModels);

/// Over distances from 1e-9 to 2,000 ranges, and at zero, where the correlation is 1.
double largest_error(CovarianceModel model, double smoothness, const std::function<double(double)>& exact,
                     Device device) {
  std::vector<double> distances{0};
  std::vector<double> expected{3};
  for (int i = 0; i < 2850; ++i) {
    const double s = 1e-9 * std::pow(1.01, i);
    distances.push_back(0.25 * s);
    expected.push_back(3 * exact(s));
  }
  const auto queue = make_queue(device);
  const Matrix<double> points(*queue, 1, distances);
  const Matrix<double> result(*queue, std::ssize(distances), 1);
  const uq::CovarianceKernel kernel(
      {.model = model, .variance = 3, .range = {0.25}, .smoothness = smoothness}, *queue);
  kernel.fill(points.view(), points.view().column_range(0, 1), result.view());
  return largest_difference(result.to_host(), expected);
}

TEST_P(CovarianceModels, MatchTheirClosedForms) {
  using enum CovarianceModel;
  EXPECT_LT(largest_error(exponential, 0, [](double s) { return std::exp(-s); }, device()), 1e-14);
  EXPECT_LT(largest_error(gaussian, 0, [](double s) { return std::exp(-s * s); }, device()), 1e-14);
  EXPECT_LT(largest_error(
                power_exponential, 0.5, [](double s) { return std::exp(-std::sqrt(s)); }, device()),
            1e-14);
  EXPECT_LT(largest_error(matern, 0.5, [](double s) { return std::exp(-s); }, device()), 1e-14);
  EXPECT_LT(largest_error(
                matern, 2.5, [](double s) { return (1 + s + s * s / 3) * std::exp(-s); }, device()),
            1e-14);
}

TEST_P(CovarianceModels, MaternMatchesTheStandardLibrarysBesselFunction) {
  for (const long double nu : {0.1L, 1.0L, 1.3L, 7.7L, 100.0L}) {
    const auto exact = [&](long double s) {
      return static_cast<double>(std::pow(2.0L, 1 - nu) / std::tgamma(nu) * std::pow(s, nu) *
                                 std::cyl_bessel_kl(nu, s));
    };
    EXPECT_LT(largest_error(CovarianceModel::matern, static_cast<double>(nu), exact, device()), 1e-13) << nu;
  }
}

TEST_P(CovarianceModels, EachAxisHasItsOwnRange) {
  const auto queue = make_queue(device());
  const Matrix<double> points(*queue, 3, std::vector{0.0, 0.0, 0.0, 1.0, 4.0, 8.0});
  const Matrix<double> result(*queue, 2, 2);
  uq::CovarianceKernel({.model = CovarianceModel::exponential, .range = {1, 2, 4}}, *queue)
      .fill(points.view(), points.view(), result.view());
  EXPECT_NEAR(result.to_host()[1], std::exp(-3), 1e-16);
}

}  // namespace
}  // namespace brink::testing
