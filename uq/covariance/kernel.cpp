#include "uq/covariance/kernel.hpp"

#include <algorithm>
#include <numbers>
#include <vector>

#include "platform/linalg/diagonal.hpp"
#include "uq/covariance/matern_series.hpp"

namespace brink::uq {
namespace {

std::vector<double> series_for(const Covariance& covariance, const Separations& served) {
  if (covariance.model != CovarianceModel::matern) return {};
  const auto [shortest, longest] = std::ranges::minmax(covariance.range);
  return matern_series(covariance.smoothness, served.least / longest, served.greatest / shortest);
}

}  // namespace

RangeMetric RangeMetric::of(const Covariance& covariance) {
  const double radians = covariance.angle * std::numbers::pi / 180;
  RangeMetric metric{.cosine = std::cos(radians), .sine = std::sin(radians)};
  const std::vector<double>& range = covariance.range;
  for (std::size_t axis = 0; axis < 3; ++axis)
    metric.inverse_range[axis] = 1 / (axis < range.size() ? range[axis] : std::ranges::min(range));
  return metric;
}

Table RangeMetric::scaled(const Table& points) const {
  Table result = Table::zeros({"", "", ""}, points.rows());
  for (Index i = 0; i < result.rows(); ++i) {
    const auto along = [&](Index d) { return d < points.columns() ? points.at(i, d) : 0; };
    std::ranges::copy(scaled(along(0), along(1), along(2)), &result.at(i, 0));
  }
  return result;
}

CovarianceKernel::CovarianceKernel(const Covariance& covariance, Queue& queue, const Separations& served)
    : queue_(&queue),
      matern_series_(queue, series_for(covariance, served)),
      correlation_{
          .model = covariance.model, .smoothness = covariance.smoothness, .matern = {matern_series_.data()}},
      variance_(covariance.variance),
      metric_(RangeMetric::of(covariance)) {}

void CovarianceKernel::fill(MatrixView<double> row_points, MatrixView<double> column_points,
                            MatrixView<double> result, bool is_lower_only) const {
  for_each_entry(*queue_, result.rows, result.columns,
                 FillCovariance{.correlation = correlation_,
                                .variance = variance_,
                                .metric = metric_,
                                .is_lower_only = is_lower_only,
                                .row_points = row_points,
                                .column_points = column_points,
                                .result = result});
}

void CovarianceKernel::fill(MatrixView<double> row_points, MatrixView<double> column_points,
                            MatrixView<double> result) const {
  fill(row_points, column_points, result, false);
}

void CovarianceKernel::fill_observed(MatrixView<double> points, double noise_variance,
                                     MatrixView<double> result, const double* own_noise) const {
  fill(points, points, result, true);
  for_each_entry(*queue_, result.rows, 1,
                 AddToDiagonal{.matrix = result, .amount = noise_variance, .own_amounts = own_noise});
}

}  // namespace brink::uq
