#include "uq/covariance/likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "platform/linalg/diagonal.hpp"
#include "platform/linalg/small_cholesky.hpp"
#include "platform/math/distance.hpp"
#include "platform/math/sampling.hpp"
#include "uq/covariance/kernel.hpp"

namespace brink::uq {
namespace {

Separations separations_of(const Table& points) {
  double least = HUGE_VAL;
  double greatest = 0;
  for (Index a = 0; a < points.rows(); ++a) {
    for (Index b = 0; b < a; ++b) {
      const double squared = squared_distance(points.row(a), points.row(b));
      if (squared > 0) least = std::min(least, squared);
      greatest = std::max(greatest, squared);
    }
  }
  return {.least = std::sqrt(least), .greatest = std::sqrt(greatest)};
}

class ExactLikelihood final : public Likelihood {
 public:
  ExactLikelihood(const Table& points, Table data, Blas& blas, std::span<const double> own_noise)
      : blas_(&blas),
        separations_(separations_of(points)),
        own_noise_(blas.queue(), own_noise),
        points_(rows_as_columns(blas.queue(), points)),
        data_(std::move(data)),
        factor_(blas.queue(), points.rows(), points.rows()) {}

  std::optional<WhitenedData> whiten(const Covariance& covariance) override {
    Queue& queue = blas_->queue();
    CovarianceKernel(covariance, queue, separations_)
        .fill_observed(points_.view(), covariance.noise_variance, factor_.view(), own_noise_.data());
    if (!blas_->cholesky(factor_.view())) return std::nullopt;
    const Matrix<double> whitened = as_matrix(queue, data_);
    const Matrix<double> gram(queue, data_.columns(), data_.columns());
    blas_->trsm_left(factor_.view(), whitened.view());
    blas_->gemm(1, whitened.view(), Op::transpose, whitened.view(), Op::none, 0, gram.view());
    WhitenedData result{.count = data_.rows(), .gram = gram.to_host()};
    for (const double pivot : diagonal_of(queue, factor_.view()))
      result.log_determinant += 2 * std::log(pivot);
    return result;
  }

 private:
  Blas* blas_;
  Separations separations_;
  Buffer<double> own_noise_;
  Matrix<double> points_;
  Table data_;
  Matrix<double> factor_;
};

/// The last of the rows given the others: its whitened data, and then the root of its variance, or NaN.
BRINK_VECTORISED void condition_last(const CovarianceKernel& kernel, double noise_variance,
                                     const std::vector<double>& own_noise, const Table& points,
                                     const Table& data, const std::vector<Index>& rows, double* result) {
  const Index n = std::ssize(rows);
  SmallCholesky matrix(n, data.columns());
  for (Index j = 0; j < n; ++j) {
    for (Index i = j; i < n; ++i) matrix(i, j) = kernel.between(points.row(rows[i]), points.row(rows[j]));
    matrix(j, j) += noise_variance + own_noise[rows[j]];
    for (Index c = 0; c < data.columns(); ++c) matrix(n + c, j) = data.at(rows[j], c);
  }
  const bool is_definite = matrix.factorise();
  for (Index c = 0; c < data.columns(); ++c) result[c] = matrix(n + c, n - 1);
  result[data.columns()] = is_definite ? matrix(n - 1, n - 1) : NAN;
}

class VecchiaLikelihood final : public Likelihood {
 public:
  VecchiaLikelihood(const Table& points, const Table& data, std::span<const double> own_noise) {
    const std::vector<Index> order = shuffled(points.rows(), points.rows(), {.use = RandomUse::fit_order});
    points_ = points.select_rows(order);
    data_ = data.select_rows(order);
    for (const Index row : order) own_noise_.push_back(own_noise.empty() ? 0 : own_noise[row]);

    // The first terms are far apart, and so tell most about the range.
    const Index count = points.rows();
    const Index early = std::min(count, most_terms / 4);
    terms_.resize(std::min(count, most_terms));
    const Index later = std::ssize(terms_) - early;
#pragma omp parallel for schedule(dynamic, 16)
    for (Index t = 0; t < std::ssize(terms_); ++t)
      terms_[t] = with_neighbours(t < early ? t : early + (t - early) * (count - early) / later);
  }

  std::optional<WhitenedData> whiten(const Covariance& covariance) override {
    const CovarianceKernel kernel(covariance, *queue_);
    const Index width = data_.columns();
    std::vector<double> rows(terms_.size() * (width + 1));
#pragma omp parallel for schedule(dynamic, 16)
    for (Index t = 0; t < std::ssize(terms_); ++t)
      condition_last(kernel, covariance.noise_variance, own_noise_, points_, data_, terms_[t],
                     &rows[t * (width + 1)]);

    WhitenedData result{.count = std::ssize(terms_), .gram = std::vector<double>(width * width)};
    for (Index t = 0; t < result.count; ++t) {
      const double* const row = &rows[t * (width + 1)];
      result.log_determinant += 2 * std::log(row[width]);
      for (Index k = 0; k < width * width; ++k) result.gram[k] += row[k / width] * row[k % width];
    }
    if (!std::isfinite(result.log_determinant)) return std::nullopt;
    return result;
  }

 private:
  static constexpr Index most_terms = 4000;
  static constexpr Index neighbours = 30;

  [[nodiscard]] std::vector<Index> with_neighbours(Index row) const {
    std::vector<std::pair<double, Index>> earlier(row);
    for (Index i = 0; i < row; ++i) earlier[i] = {squared_distance(points_.row(i), points_.row(row)), i};
    const auto end = earlier.begin() + std::min(row, neighbours);
    std::partial_sort(earlier.begin(), end, earlier.end());
    std::vector<Index> rows;
    for (auto near = earlier.begin(); near != end; ++near) rows.push_back(near->second);
    rows.push_back(row);
    return rows;
  }

  Table points_;
  Table data_;
  std::vector<double> own_noise_;
  std::vector<std::vector<Index>> terms_;
  std::unique_ptr<Queue> queue_ = make_queue(Device::cpu);
};

}  // namespace

std::unique_ptr<Likelihood> exact_likelihood(const Table& points, const Table& data, Blas& blas,
                                             std::span<const double> own_noise) {
  return std::make_unique<ExactLikelihood>(points, data, blas, own_noise);
}

std::unique_ptr<Likelihood> vecchia_likelihood(const Table& points, const Table& data,
                                               std::span<const double> own_noise) {
  return std::make_unique<VecchiaLikelihood>(points, data, own_noise);
}

}  // namespace brink::uq
