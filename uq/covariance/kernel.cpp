#include "uq/covariance/kernel.hpp"

#include <boost/math/special_functions/bessel.hpp>

#include <algorithm>
#include <numbers>
#include <vector>

#include "uq/dense/diagonal.hpp"

namespace brink::uq {
namespace {

/// 2^(1−ν)/Γ(ν) · s^ν K_ν(s). The factors overflow FP64 long before their product does.
long double matern(long double nu, long double s) {
  return 2 * std::pow(s / 2, nu) * boost::math::cyl_bessel_k(nu, s) / std::tgamma(nu);
}

std::vector<double> matern_series(double smoothness) {
  using Table = MaternTable;
  std::array<std::array<long double, Table::terms>, Table::terms> cosines{};
  for (int node = 0; node < Table::terms; ++node) {
    for (int k = 0; k < Table::terms; ++k)
      cosines[node][k] = std::cos(k * std::numbers::pi_v<long double> * (node + 0.5L) / Table::terms);
  }
  std::vector<double> series(Index{Table::pieces} * Table::terms);
#pragma omp parallel for schedule(dynamic, 4)
  for (int piece = 0; piece < Table::pieces; ++piece) {
    const long double width =
        std::ldexp(1.0L / Table::pieces_per_octave, Table::lowest_octave + piece / Table::pieces_per_octave);
    const long double start = width * (Table::pieces_per_octave + piece % Table::pieces_per_octave);
    std::array<long double, Table::terms> sums{};
    for (const auto& cosine : cosines) {
      const long double value = matern(smoothness, start + width * (1 + cosine[1]) / 2);
      for (int k = 0; k < Table::terms; ++k) sums[k] += value * cosine[k] * (k == 0 ? 1 : 2);
    }
    for (int k = 0; k < Table::terms; ++k)
      series[piece * Table::terms + k] = static_cast<double>(sums[k] / Table::terms);
  }
  return series;
}

}  // namespace

CovarianceKernel::CovarianceKernel(const Covariance& covariance, Queue& queue)
    : queue_(&queue),
      matern_series_(queue, covariance.model == CovarianceModel::matern ? matern_series(covariance.smoothness)
                                                                        : std::vector<double>{}),
      correlation_{
          .model = covariance.model, .smoothness = covariance.smoothness, .matern = {matern_series_.data()}},
      variance_(covariance.variance) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    inverse_range_[axis] =
        1 / (axis < covariance.range.size() ? covariance.range[axis] : std::ranges::min(covariance.range));
  }
}

void CovarianceKernel::fill(MatrixView<double> row_points, MatrixView<double> column_points,
                            MatrixView<double> result) const {
  for_each_entry(*queue_, result.rows, result.columns,
                 FillCovariance{.correlation = correlation_,
                                .variance = variance_,
                                .inverse_range = inverse_range_,
                                .row_points = row_points,
                                .column_points = column_points,
                                .result = result});
}

void CovarianceKernel::fill_observed(MatrixView<double> points, double noise_variance,
                                     MatrixView<double> result) const {
  fill(points, points, result);
  for_each_entry(*queue_, result.rows, 1, AddToDiagonal{.matrix = result, .amount = noise_variance});
}

}  // namespace brink::uq
