#pragma once

#include <type_traits>

#include "platform/blas.hpp"
#include "platform/loops.hpp"
#include "uq/tile/tile_matrix.hpp"

namespace brink::uq {

/// The type in which products of T are summed.
template <class T>
using Accumulator = std::conditional_t<std::is_same_v<T, Half>, float, double>;

/// A loop body.
struct RoundToHalf {
  MatrixView<double> from;
  MatrixView<Half> to;

  BRINK_PORTABLE void operator()(Index i, Index j) const { to(i, j) = Half(from(i, j)); }
};

/// The factor of a matrix with unit diagonal has no entry above 1, so FP16 holds it without scaling.
inline TileMatrix<Half> rounded_to_half(Queue& queue, const TileMatrix<double>& factor) {
  TileMatrix<Half> rounded(queue, factor.order(), factor.tile_size());
  for (Index i = 0; i < factor.tile_rows(); ++i) {
    const MatrixView<double> row = factor.row(i);
    for_each_entry(queue, row.rows, row.columns, RoundToHalf{.from = row, .to = rounded.row(i)});
  }
  return rounded;
}

/// Computes L B one tile row at a time in `scratch`, and hands each to consume(first_row, rows). The whole
/// product never exists.
template <class T, class Consume>
void trmm(Blas& blas, const TileMatrix<T>& l, MatrixView<T> b, MatrixView<Accumulator<T>> scratch,
          const Consume& consume) {
  for (Index i = 0; i < l.tile_rows(); ++i) {
    // (L B)_i = Σ_{k ≤ i} L_ik B_k
    const auto product = scratch.row_range(0, l.extent(i)).column_range(0, b.columns);
    blas.multiply(l.row(i), b.row_range(0, l.row(i).columns), product);
    consume(l.first(i), product);
  }
}

}  // namespace brink::uq
