// Universal kriging. With Σ = L Lᵀ the observations' covariance, F = L⁻¹X their whitened trend and
// FᵀF = R Rᵀ, a site with covariances c and trend terms x has b = L⁻¹c and g = R⁻¹(x − Fᵀb). Then
//   prediction = bᵀ L⁻¹y + gᵀ R⁻¹Fᵀ L⁻¹y,   and the errors' covariance is V − bᵀb + gᵀg.
#pragma once

#include <vector>

#include "brink/regions.hpp"
#include "platform/blas.hpp"
#include "uq/covariance.hpp"

namespace brink::uq {

struct Prediction {
  std::vector<double> mean;
  std::vector<double> mspe;
};

/// The points, b and g of some sites, one site a column.
struct Projection {
  Matrix<double> points;
  Matrix<double> data;
  Matrix<double> trend;
};

/// A loop body.
struct AddToDiagonal {
  MatrixView<double> matrix;
  double amount;

  BRINK_PORTABLE void operator()(Index i, Index /*column*/) const { matrix(i, i) += amount; }
};

/// A loop body.
struct CopyDiagonal {
  MatrixView<double> matrix;
  double* diagonal;

  BRINK_PORTABLE void operator()(Index i, Index /*column*/) const { diagonal[i] = matrix(i, i); }
};

/// A column reduction: each column's product with a vector, and with itself.
struct ColumnProducts {
  struct Value {
    double with_vector = 0;
    double with_itself = 0;
  };

  MatrixView<double> matrix;
  const double* vector;
  Value* results;

  [[nodiscard]] BRINK_PORTABLE Value term(Index i, Index j) const {
    return {.with_vector = matrix(i, j) * vector[i], .with_itself = square(matrix(i, j))};
  }
  BRINK_PORTABLE static Value combine(const Value& a, const Value& b) {
    return {.with_vector = a.with_vector + b.with_vector, .with_itself = a.with_itself + b.with_itself};
  }
  BRINK_PORTABLE void store(Index j, const Value& value) const { results[j] = value; }
};

class Kriging {
 public:
  /// Sites are predicted this many at a time.
  static constexpr Index chunk = 8192;

  Kriging(const RegionsProblem& problem, Blas& blas);

  [[nodiscard]] double jitter() const { return jitter_; }
  [[nodiscard]] Prediction predict(const Table& sites) const;
  [[nodiscard]] Projection project(const Table& sites) const;

  /// The covariance of the prediction errors, for result.rows sites from `first_row` against the first
  /// result.columns sites.
  void error_covariance(const Projection& sites, Index first_row, MatrixView<double> result) const;

 private:
  void factorise_observations(double noise_variance);
  /// A singular matrix can pass Cholesky on pivots that are only rounding error.
  [[nodiscard]] bool has_sound_pivots() const;
  void fit_trend(const RegionsProblem& problem);
  [[nodiscard]] Table trend_terms(const Table& points) const;
  [[nodiscard]] std::vector<ColumnProducts::Value> column_products(const Matrix<double>& matrix,
                                                                   const Matrix<double>& vector) const;

  Blas* blas_;
  CovarianceKernel kernel_;
  double variance_;
  double jitter_ = 0;

  // The trend sees centred and scaled coordinates, and centred values: raw UTM offsets would cancel.
  std::vector<double> centre_;
  std::vector<double> spread_;
  double value_offset_;

  Matrix<double> locations_;
  Matrix<double> factor_;              // L
  Matrix<double> whitened_values_;     // L⁻¹y
  Matrix<double> whitened_trend_;      // F
  Matrix<double> trend_factor_;        // R
  Matrix<double> trend_coefficients_;  // R⁻¹Fᵀ L⁻¹y
};

}  // namespace brink::uq
