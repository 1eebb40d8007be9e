#pragma once

#include <algorithm>
#include <vector>

#include "platform/matrix.hpp"

namespace brink::uq {

/// The lower triangle of a square matrix, in square tiles; those of the last row and column may be smaller.
/// A row's tiles lie side by side, so one product can take the whole row.
template <class T>
class TileMatrix {
 public:
  TileMatrix(Queue& queue, Index order, Index tile_size) : order_(order), tile_size_(tile_size) {
    for (Index i = 0; i < tile_rows(); ++i)
      rows_.emplace_back(queue, padded(extent(i)), first(i) + extent(i));
  }

  /// A stride that tensor cores accept.
  static Index padded(Index rows) { return round_up<Index>(rows, 8); }

  [[nodiscard]] Index order() const { return order_; }
  [[nodiscard]] Index tile_size() const { return tile_size_; }
  [[nodiscard]] Index tile_rows() const { return divide_up(order_, tile_size_); }
  [[nodiscard]] Index tile_count() const { return tile_rows() * (tile_rows() + 1) / 2; }
  /// The matrix row at which tile row i begins, and the rows that it has.
  [[nodiscard]] Index first(Index i) const { return i * tile_size_; }
  [[nodiscard]] Index extent(Index i) const { return std::min(tile_size_, order_ - first(i)); }

  /// Tiles (i, 0) to (i, i).
  [[nodiscard]] MatrixView<T> row(Index i) const { return rows_[i].view().row_range(0, extent(i)); }
  [[nodiscard]] MatrixView<T> operator()(Index i, Index j) const {
    return row(i).column_range(first(j), extent(j));
  }

 private:
  Index order_;
  Index tile_size_;
  std::vector<Matrix<T>> rows_;
};

}  // namespace brink::uq
