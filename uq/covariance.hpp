#pragma once

#include <array>
#include <cmath>

#include "platform/matrix.hpp"
#include "uq/correlation.hpp"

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

/// A covariance model of the noise-free field, ready on one device.
class CovarianceKernel {
 public:
  CovarianceKernel(const Covariance& covariance, Queue& queue);

  void fill(MatrixView<double> row_points, MatrixView<double> column_points, MatrixView<double> result) const;

 private:
  Queue* queue_;
  Buffer<double> matern_series_;
  Correlation correlation_;
  double variance_;
  std::array<double, 3> inverse_range_{};
};

}  // namespace brink::uq
