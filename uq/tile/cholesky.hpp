#pragma once

#include "platform/blas.hpp"
#include "uq/tile/tile_matrix.hpp"

namespace brink::uq {

/// A loop body.
struct ClearUpperTriangle {
  MatrixView<double> tile;

  BRINK_PORTABLE void operator()(Index i, Index j) const {
    if (i < j) tile(i, j) = 0;
  }
};

/// A ← L, where A = L Lᵀ, with zeros above the diagonal. False if A is not positive definite.
[[nodiscard]] bool cholesky(Blas& blas, const TileMatrix<double>& a, const Execution& execution);

}  // namespace brink::uq
