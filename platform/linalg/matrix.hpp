#pragma once

#include <span>

#include "platform/device/buffer.hpp"
#include "platform/device/portable.hpp"

namespace brink {

/// A column-major matrix in some queue's memory, which it does not own.
template <class T>
struct MatrixView {
  T* data = nullptr;
  Index rows = 0;
  Index columns = 0;
  Index stride = 0;

  BRINK_PORTABLE T& operator()(Index row, Index column) const { return data[row + column * stride]; }

  [[nodiscard]] MatrixView row_range(Index first, Index count) const {
    return {data + first, count, columns, stride};
  }
  [[nodiscard]] MatrixView column_range(Index first, Index count) const {
    return {data + first * stride, rows, count, stride};
  }
};

/// A column-major matrix that owns its memory, with no gap between columns.
template <class T>
class Matrix {
 public:
  Matrix() = default;
  Matrix(Queue& queue, Index rows, Index columns)
      : buffer_(queue, rows * columns), rows_(rows), columns_(columns) {}
  Matrix(Queue& queue, Index rows, std::span<const T> values)
      : buffer_(queue, values), rows_(rows), columns_(rows > 0 ? std::ssize(values) / rows : 0) {}

  [[nodiscard]] MatrixView<T> view() const { return {buffer_.data(), rows_, columns_, rows_}; }
  [[nodiscard]] std::vector<T> to_host() const { return buffer_.to_host(); }

 private:
  Buffer<T> buffer_;
  Index rows_ = 0;
  Index columns_ = 0;
};

/// Holds each row of the table as a column, which is how the table stores it.
inline Matrix<double> rows_as_columns(Queue& queue, const Table& table) {
  return {queue, table.columns(), table.values};
}

/// Holds each column of the table as a column.
inline Matrix<double> as_matrix(Queue& queue, const Table& table) {
  std::vector<double> values;
  for (Index column = 0; column < table.columns(); ++column) {
    for (const double value : table.column(column)) values.push_back(value);
  }
  return {queue, table.rows(), values};
}

}  // namespace brink
