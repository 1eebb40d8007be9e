// The exact GP's loop bodies. Points are columns, in units of the lengthscales.
#pragma once

#include "platform/device/loops.hpp"
#include "platform/linalg/matrix.hpp"
#include "platform/math/exponential.hpp"

namespace brink::emulator {

struct FillCorrelations {
  MatrixView<double> row_points;
  MatrixView<double> column_points;
  MatrixView<double> result;
  bool is_lower_only = false;

  BRINK_PORTABLE void operator()(Index i, Index j) const {
    if (is_lower_only && i < j) return;
    double distance = 0;
    for (Index d = 0; d < row_points.rows; ++d) distance += square(row_points(d, i) - column_points(d, j));
    // Products of smaller numbers would be subnormal, which CPUs are slow at.
    result(i, j) = distance < 100 ? exp_of_minus(distance) : 0;
  }
};

/// Multiplies each entry below the diagonal by another matrix's, and clears the rest.
struct WeighLowerTriangle {
  MatrixView<double> matrix;
  MatrixView<double> weights;

  BRINK_PORTABLE void operator()(Index i, Index j) const {
    matrix(i, j) = i > j ? matrix(i, j) * weights(i, j) : 0;
  }
};

}  // namespace brink::emulator
