#pragma once

#include <array>
#include <cmath>

#include "platform/linalg/matrix.hpp"
#include "uq/covariance/correlation.hpp"

namespace brink::uq {

/// Measures offsets in ranges. A third axis that has no range of its own, as on the globe, takes the shorter
/// of the two.
struct RangeMetric {
  std::array<double, 3> inverse_range{};
  double cosine = 1;
  double sine = 0;

  static RangeMetric of(const Covariance& covariance);

  [[nodiscard]] BRINK_PORTABLE std::array<double, 3> scaled(double x, double y, double z) const {
    return {(cosine * x + sine * y) * inverse_range[0], (cosine * y - sine * x) * inverse_range[1],
            z * inverse_range[2]};
  }
  [[nodiscard]] BRINK_PORTABLE double distance(const double* a, const double* b, Index axes) const {
    const auto offset = scaled(a[0] - b[0], axes > 1 ? a[1] - b[1] : 0, axes > 2 ? a[2] - b[2] : 0);
    return std::sqrt(square(offset[0]) + square(offset[1]) + square(offset[2]));
  }
  /// The points with three coordinates, between which plain distances are these.
  [[nodiscard]] Table scaled(const Table& points) const;
};

/// A loop body: the covariances of two sets of points, one point a column.
struct FillCovariance {
  Correlation correlation;
  double variance;
  RangeMetric metric;
  bool is_lower_only;
  MatrixView<double> row_points;
  MatrixView<double> column_points;
  MatrixView<double> result;

  BRINK_PORTABLE void operator()(Index i, Index j) const {
    if (is_lower_only && i < j) return;
    result(i, j) =
        variance * correlation(metric.distance(&row_points(0, i), &column_points(0, j), row_points.rows));
  }
};

/// The least and the greatest distance between any two distinct points of a set.
struct Separations {
  double least = 0;
  double greatest = HUGE_VAL;
};

/// A covariance model of the noise-free field, ready on one device.
class CovarianceKernel {
 public:
  /// One that serves only some separations is quicker to make.
  CovarianceKernel(const Covariance& covariance, Queue& queue, const Separations& served = {});

  void fill(MatrixView<double> row_points, MatrixView<double> column_points, MatrixView<double> result) const;
  /// The lower triangle of the covariance matrix of noisy observations at the points. Each may have more
  /// noise of its own.
  void fill_observed(MatrixView<double> points, double noise_variance, MatrixView<double> result,
                     const double* own_noise = nullptr) const;

  /// For a kernel on the CPU.
  [[nodiscard]] double between(std::span<const double> a, std::span<const double> b) const {
    return variance_ * correlation_(metric_.distance(a.data(), b.data(), std::ssize(a)));
  }

 private:
  void fill(MatrixView<double> row_points, MatrixView<double> column_points, MatrixView<double> result,
            bool is_lower_only) const;

  Queue* queue_;
  Buffer<double> matern_series_;
  Correlation correlation_;
  double variance_;
  RangeMetric metric_;
};

}  // namespace brink::uq
