#pragma once

#include <array>
#include <cmath>

#include "platform/linalg/matrix.hpp"
#include "uq/covariance/correlation.hpp"

namespace brink::uq {

/// A loop body: the covariances of two sets of points, one point a column.
struct FillCovariance {
  Correlation correlation;
  double variance;
  std::array<double, 3> inverse_range;
  MatrixView<double> row_points;
  MatrixView<double> column_points;
  MatrixView<double> result;

  BRINK_PORTABLE void operator()(Index i, Index j) const {
    double squared = 0;
    unrolled<3>([&]<int D>() {
      if (D < row_points.rows) squared += square((row_points(D, i) - column_points(D, j)) * inverse_range[D]);
    });
    result(i, j) = variance * correlation(std::sqrt(squared));
  }
};

/// A covariance model of the noise-free field, ready on one device. A third axis that has no range of its
/// own, as on the globe, takes the shorter of the two.
class CovarianceKernel {
 public:
  CovarianceKernel(const Covariance& covariance, Queue& queue);

  void fill(MatrixView<double> row_points, MatrixView<double> column_points, MatrixView<double> result) const;
  /// The covariance matrix of noisy observations at the points.
  void fill_observed(MatrixView<double> points, double noise_variance, MatrixView<double> result) const;

  /// For a kernel on the CPU.
  [[nodiscard]] double between(std::span<const double> a, std::span<const double> b) const {
    double squared = 0;
    for (std::size_t d = 0; d < a.size(); ++d) squared += square((a[d] - b[d]) * inverse_range_[d]);
    return variance_ * correlation_(std::sqrt(squared));
  }

 private:
  Queue* queue_;
  Buffer<double> matern_series_;
  Correlation correlation_;
  double variance_;
  std::array<double, 3> inverse_range_{};
};

}  // namespace brink::uq
