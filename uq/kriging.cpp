#include "uq/kriging.hpp"

#include <algorithm>
#include <numeric>

#include "platform/loops.hpp"
#include "platform/require.hpp"
#include "uq/jitter.hpp"

namespace brink::uq {
namespace {

double midrange(std::span<const double> values) {
  const auto [lowest, highest] = std::ranges::minmax(values);
  return std::midpoint(lowest, highest);
}

/// Whether each trend term keeps a share of its length after the earlier ones are projected out.
bool has_independent_terms(const Matrix<double>& factor) {
  std::vector<double> entries = factor.to_host();
  MatrixView<double> r = factor.view();
  r.data = entries.data();
  for (Index i = 0; i < r.rows; ++i) {
    double squared_length = 0;
    for (Index j = 0; j <= i; ++j) squared_length += square(r(i, j));
    if (square(r(i, i)) <= 1e-12 * squared_length) return false;
  }
  return true;
}

}  // namespace

Kriging::Kriging(const RegionsProblem& problem, Blas& blas)
    : blas_(&blas),
      kernel_(problem.covariance, blas.queue()),
      variance_(problem.covariance.variance),
      value_offset_(midrange(problem.observations)),
      locations_(rows_as_columns(blas.queue(), problem.locations)),
      factor_(blas.queue(), problem.locations.rows(), problem.locations.rows()) {
  factorise_observations(problem.covariance.noise_variance);

  std::vector<double> values = problem.observations;
  for (double& value : values) value -= value_offset_;
  whitened_values_ = Matrix<double>(blas.queue(), std::ssize(values), values);
  blas.solve_left(factor_.view(), whitened_values_.view());
  fit_trend(problem);
}

void Kriging::factorise_observations(double noise_variance) {
  const MatrixView<double> matrix = factor_.view();
  jitter_ = smallest_jitter("the observations' covariance matrix", [&](double jitter) {
    kernel_.fill(locations_.view(), locations_.view(), matrix);
    for_each_entry(blas_->queue(), matrix.rows, 1,
                   AddToDiagonal{.matrix = matrix, .amount = noise_variance + jitter * variance_});
    return blas_->cholesky(matrix) && has_sound_pivots();
  });
}

bool Kriging::has_sound_pivots() const {
  const Index order = factor_.view().rows;
  const Buffer<double> pivots(blas_->queue(), order);
  for_each_entry(blas_->queue(), order, 1, CopyDiagonal{.matrix = factor_.view(), .diagonal = pivots.data()});
  return square(std::ranges::min(pivots.to_host())) > 5e-14 * variance_;
}

void Kriging::fit_trend(const RegionsProblem& problem) {
  for (Index axis = 0; problem.trend == Trend::linear && axis < problem.locations.columns(); ++axis) {
    const auto [lowest, highest] = std::ranges::minmax(problem.locations.column(axis));
    centre_.push_back(std::midpoint(lowest, highest));
    spread_.push_back(highest > lowest ? (highest - lowest) / 2 : 1);
  }
  const Table terms = trend_terms(problem.locations);
  std::vector<double> by_column;
  for (Index term = 0; term < terms.columns(); ++term) {
    std::ranges::copy(terms.column(term), std::back_inserter(by_column));
  }

  Queue& queue = blas_->queue();
  whitened_trend_ = Matrix<double>(queue, terms.rows(), by_column);
  trend_factor_ = Matrix<double>(queue, terms.columns(), terms.columns());
  trend_coefficients_ = Matrix<double>(queue, terms.columns(), 1);
  const MatrixView<double> f = whitened_trend_.view();
  blas_->solve_left(factor_.view(), f);
  blas_->multiply(1, f, Use::transposed, f, Use::plain, 0, trend_factor_.view());
  require(blas_->cholesky(trend_factor_.view()) && has_independent_terms(trend_factor_),
          "the observations do not spread along every axis (they may lie on one line), so they cannot fix a "
          "linear trend; use a constant trend");
  blas_->multiply(1, f, Use::transposed, whitened_values_.view(), Use::plain, 0, trend_coefficients_.view());
  blas_->solve_left(trend_factor_.view(), trend_coefficients_.view());
}

Table Kriging::trend_terms(const Table& points) const {
  Table terms = Table::zeros(std::vector<std::string>(1 + centre_.size()), points.rows());
  for (Index i = 0; i < points.rows(); ++i) {
    terms.at(i, 0) = 1;
    for (Index axis = 0; axis < std::ssize(centre_); ++axis) {
      terms.at(i, 1 + axis) = (points.at(i, axis) - centre_[axis]) / spread_[axis];
    }
  }
  return terms;
}

Projection Kriging::project(const Table& sites) const {
  Queue& queue = blas_->queue();
  Projection result{.points = rows_as_columns(queue, sites),
                    .data = Matrix<double>(queue, factor_.view().rows, sites.rows()),
                    .trend = rows_as_columns(queue, trend_terms(sites))};
  kernel_.fill(locations_.view(), result.points.view(), result.data.view());
  blas_->solve_left(factor_.view(), result.data.view());
  blas_->multiply(-1, whitened_trend_.view(), Use::transposed, result.data.view(), Use::plain, 1,
                  result.trend.view());
  blas_->solve_left(trend_factor_.view(), result.trend.view());
  return result;
}

std::vector<ColumnProducts::Value> Kriging::column_products(const Matrix<double>& matrix,
                                                            const Matrix<double>& vector) const {
  const MatrixView<double> view = matrix.view();
  const Buffer<ColumnProducts::Value> results(blas_->queue(), view.columns);
  reduce_columns(blas_->queue(), view.rows, view.columns,
                 ColumnProducts{.matrix = view, .vector = vector.view().data, .results = results.data()});
  return results.to_host();
}

Prediction Kriging::predict(const Table& sites) const {
  Prediction prediction;
  for (Index first = 0; first < sites.rows(); first += chunk) {
    std::vector<Index> rows(std::min(chunk, sites.rows() - first));
    std::iota(rows.begin(), rows.end(), first);
    const Projection projection = project(sites.select_rows(rows));
    const auto data = column_products(projection.data, whitened_values_);
    const auto trend = column_products(projection.trend, trend_coefficients_);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      prediction.mean.push_back(value_offset_ + data[i].with_vector + trend[i].with_vector);
      prediction.mspe.push_back(variance_ - data[i].with_itself + trend[i].with_itself);
    }
  }
  return prediction;
}

void Kriging::error_covariance(const Projection& sites, Index first_row, MatrixView<double> result) const {
  const auto of_rows = [&](const Matrix<double>& m) { return m.view().column_range(first_row, result.rows); };
  const auto of_columns = [&](const Matrix<double>& m) { return m.view().column_range(0, result.columns); };
  kernel_.fill(of_rows(sites.points), of_columns(sites.points), result);
  blas_->multiply(-1, of_rows(sites.data), Use::transposed, of_columns(sites.data), Use::plain, 1, result);
  blas_->multiply(1, of_rows(sites.trend), Use::transposed, of_columns(sites.trend), Use::plain, 1, result);
}

}  // namespace brink::uq
