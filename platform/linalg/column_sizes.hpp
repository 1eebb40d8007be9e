#pragma once

#include <cmath>
#include <vector>

#include "platform/device/loops.hpp"
#include "platform/linalg/matrix.hpp"

namespace brink {

/// A column reduction.
struct MeasureColumns {
  struct Value {
    double sum_of_squares = 0;
    double largest = 0;
  };

  MatrixView<double> matrix;
  Value* results;

  [[nodiscard]] BRINK_PORTABLE Value term(Index i, Index j) const {
    return {.sum_of_squares = square(matrix(i, j)), .largest = std::abs(matrix(i, j))};
  }
  BRINK_PORTABLE static Value combine(const Value& a, const Value& b) {
    return {.sum_of_squares = a.sum_of_squares + b.sum_of_squares,
            .largest = a.largest > b.largest ? a.largest : b.largest};
  }
  BRINK_PORTABLE void store(Index j, const Value& value) const { results[j] = value; }
};

inline std::vector<MeasureColumns::Value> measure_columns(Queue& queue, MatrixView<double> matrix) {
  const Buffer<MeasureColumns::Value> results(queue, matrix.columns);
  reduce_columns(queue, matrix.rows, matrix.columns,
                 MeasureColumns{.matrix = matrix, .results = results.data()});
  return results.to_host();
}

}  // namespace brink
