// Loop bodies about a matrix's diagonal and its triangles.
#pragma once

#include <vector>

#include "platform/device/loops.hpp"
#include "platform/linalg/matrix.hpp"

namespace brink {

struct AddToDiagonal {
  MatrixView<double> matrix;
  double amount;
  const double* own_amounts = nullptr;  ///< optional: more for each entry

  BRINK_PORTABLE void operator()(Index i, Index /*column*/) const {
    matrix(i, i) += own_amounts != nullptr ? amount + own_amounts[i] : amount;
  }
};

struct CopyDiagonal {
  MatrixView<double> matrix;
  double* diagonal;

  BRINK_PORTABLE void operator()(Index i, Index /*column*/) const { diagonal[i] = matrix(i, i); }
};

struct ClearUpperTriangle {
  MatrixView<double> matrix;

  BRINK_PORTABLE void operator()(Index i, Index j) const {
    if (i < j) matrix(i, j) = 0;
  }
};

struct SetUnitVectors {
  MatrixView<double> matrix;
  const Index* rows;

  BRINK_PORTABLE void operator()(Index j, Index /*column*/) const { matrix(rows[j], j) = 1; }
};

inline Matrix<double> identity(Queue& queue, Index order) {
  Matrix<double> matrix(queue, order, order);
  for_each_entry(queue, order, 1, AddToDiagonal{.matrix = matrix.view(), .amount = 1});
  return matrix;
}

inline std::vector<double> diagonal_of(Queue& queue, MatrixView<double> matrix) {
  const Buffer<double> diagonal(queue, matrix.rows);
  for_each_entry(queue, matrix.rows, 1, CopyDiagonal{.matrix = matrix, .diagonal = diagonal.data()});
  return diagonal.to_host();
}

}  // namespace brink
