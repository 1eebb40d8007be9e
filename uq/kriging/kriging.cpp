#include "uq/kriging/kriging.hpp"

#include <algorithm>
#include <numeric>

#include "platform/device/loops.hpp"
#include "platform/linalg/column_sizes.hpp"
#include "platform/linalg/jitter.hpp"

namespace brink::uq {
namespace {

Table row_range(const Table& table, Index first, Index count) {
  const auto values = std::span(table.values).subspan(first * table.columns(), count * table.columns());
  return {.names = table.names, .values = {values.begin(), values.end()}};
}

}  // namespace

Kriging::Kriging(const Geometry& geometry, std::span<const double> values, const Covariance& covariance,
                 Blas& blas, std::span<const double> own_noise)
    : blas_(&blas),
      geometry_(&geometry),
      kernel_(covariance, blas.queue()),
      variance_(covariance.variance),
      value_offset_(std::midpoint(std::ranges::min(values), std::ranges::max(values))),
      locations_(rows_as_columns(blas.queue(), geometry.observed_points())),
      factor_(blas.queue(), locations_.view().columns, locations_.view().columns),
      whitened_trend_(as_matrix(blas.queue(), geometry.observed_trend_terms())) {
  factorise_observations(covariance.noise_variance, {blas.queue(), own_noise});

  Queue& queue = blas.queue();
  std::vector<double> centred(values.begin(), values.end());
  for (double& value : centred) value -= value_offset_;
  whitened_values_ = {queue, observations(), centred};
  blas.trsm_left(factor_.view(), whitened_values_.view());

  const MatrixView<double> f = whitened_trend_.view();
  trend_factor_ = {queue, f.columns, f.columns};
  trend_coefficients_ = {queue, f.columns, whitened_values_.view().columns};
  blas.trsm_left(factor_.view(), f);
  blas.gemm(1, f, Op::transpose, f, Op::none, 0, trend_factor_.view());
  if (!blas.cholesky(trend_factor_.view()))
    throw NumericalError("the observations cannot fix the trend; use a constant one");
  blas.gemm(1, f, Op::transpose, whitened_values_.view(), Op::none, 0, trend_coefficients_.view());
  blas.trsm_left(trend_factor_.view(), trend_coefficients_.view());
}

void Kriging::factorise_observations(double noise_variance, const Buffer<double>& own_noise) {
  const MatrixView<double> matrix = factor_.view();
  jitter_ = smallest_jitter("the observations' covariance matrix", [&](double jitter) {
    kernel_.fill_observed(locations_.view(), noise_variance + jitter * variance_, matrix, own_noise.data());
    // A singular matrix can pass Cholesky on pivots that are only rounding error.
    return blas_->cholesky(matrix) &&
           square(std::ranges::min(diagonal_of(blas_->queue(), matrix))) > 5e-14 * variance_;
  });
}

void Kriging::whiten(const WhitenedSites& projection) const {
  blas_->trsm_left(factor_.view(), projection.data.view());
  blas_->gemm(-1, whitened_trend_.view(), Op::transpose, projection.data.view(), Op::none, 1,
              projection.trend.view());
  blas_->trsm_left(trend_factor_.view(), projection.trend.view());
}

WhitenedSites Kriging::project(const Table& sites) const {
  Queue& queue = blas_->queue();
  WhitenedSites result{.points = rows_as_columns(queue, geometry_->embed(sites)),
                       .trend = rows_as_columns(queue, geometry_->trend_terms(sites))};
  result.data = {queue, observations(), sites.rows()};
  kernel_.fill(locations_.view(), result.points.view(), result.data.view());
  whiten(result);
  return result;
}

void Kriging::evaluate(const WhitenedSites& projection, Prediction& sums) const {
  Queue& queue = blas_->queue();
  const MatrixView<double> b = projection.data.view();
  const MatrixView<double> g = projection.trend.view();
  const Matrix<double> means(queue, whitened_values_.view().columns, b.columns);
  blas_->gemm(1, whitened_values_.view(), Op::transpose, b, Op::none, 0, means.view());
  blas_->gemm(1, trend_coefficients_.view(), Op::transpose, g, Op::none, 1, means.view());
  const auto of_data = measure_columns(queue, b);
  const auto of_trend = measure_columns(queue, g);
  std::ranges::copy(means.to_host(), std::back_inserter(sums.mean));
  for (Index i = 0; i < b.columns; ++i)
    sums.mspe.push_back(of_trend[i].sum_of_squares - of_data[i].sum_of_squares);
}

Prediction Kriging::predict(const Table& sites, const Execution& execution) const {
  const Communicator::Share share = execution.ranks.share_of(sites.rows());
  const Index step = chunk(blas_->queue().device());
  Prediction own;
  execution.ranks.together([&] {
    for (Index done = 0; done < share.count; done += step) {
      const Index count = std::min(step, share.count - done);
      evaluate(project(row_range(sites, share.first + done, count)), own);
      execution.report("kriging", static_cast<double>(done + count) / static_cast<double>(share.count));
    }
  });
  for (double& mean : own.mean) mean += value_offset_;
  for (double& mspe : own.mspe) mspe += variance_;
  return {.mean = execution.ranks.concatenate(own.mean), .mspe = execution.ranks.concatenate(own.mspe)};
}

void Kriging::error_covariance(const WhitenedSites& rows, const WhitenedSites& columns,
                               MatrixView<double> result) const {
  kernel_.fill(rows.points.view(), columns.points.view(), result);
  blas_->gemm(-1, rows.data.view(), Op::transpose, columns.data.view(), Op::none, 1, result);
  blas_->gemm(1, rows.trend.view(), Op::transpose, columns.trend.view(), Op::none, 1, result);
}

std::vector<LeftOut> Kriging::leave_out(std::span<const Index> chosen) const {
  // With c a unit vector and x = 0, the sums are (Q y)_i and −Q_ii, where Q is the precision of the
  // contrasts.
  Queue& queue = blas_->queue();
  const Index count = std::ssize(chosen);
  const WhitenedSites units{.data = {queue, observations(), count},
                            .trend = {queue, trend_factor_.view().rows, count}};
  const Buffer<Index> rows(queue, chosen);
  if (rows.data() == nullptr) return {};
  for_each_entry(queue, count, 1, SetUnitVectors{.matrix = units.data.view(), .rows = rows.data()});
  whiten(units);
  Prediction sums;
  evaluate(units, sums);
  const auto lengths = measure_columns(queue, units.data.view());
  std::vector<LeftOut> left_out;
  for (Index i = 0; i < count; ++i) {
    const double precision = -sums.mspe[i];
    if (!(precision > 1e-9 * lengths[i].sum_of_squares)) continue;
    left_out.push_back({.row = chosen[i],
                        .error = sums.mean[i * whitened_values_.view().columns] / precision,
                        .variance = 1 / precision});
  }
  return left_out;
}

}  // namespace brink::uq
