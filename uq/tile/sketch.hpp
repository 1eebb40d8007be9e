#pragma once

#include <vector>

#include "platform/linalg/blas.hpp"
#include "uq/tile/tile_matrix.hpp"

namespace brink::uq {

/// Estimates of E = L Lᵀ − A.
struct FactorError {
  double largest_row = 0;  ///< the 2-norm of a row
  double relative = 0;     ///< ‖E‖/‖A‖, in the Frobenius norm
};

/// One pass over a matrix in FP64 that stores none of it. It measures each tile, and multiplies some random
/// probe vectors by the matrix, against which a factor can be checked later. All of it is collective.
class MatrixSketch {
 public:
  MatrixSketch(Blas& blas, const TileLayout& layout, const TileGenerator& generate);

  [[nodiscard]] const TileSizes& sizes() const { return sizes_; }
  /// Infinite if the factor is not finite.
  [[nodiscard]] FactorError error_of(const TileMatrix& factor) const;

 private:
  static constexpr Index probe_count = 16;

  [[nodiscard]] MatrixView<double> rows_of(const Matrix<double>& vectors, Index tile_row) const;
  [[nodiscard]] std::vector<double> summed(const Matrix<double>& vectors) const;
  [[nodiscard]] std::vector<double> times(const TileMatrix& factor, Op op,
                                          const Matrix<double>& vectors) const;

  Blas* blas_;
  TileLayout layout_;
  TileSizes sizes_;
  Matrix<double> probes_;
  std::vector<double> products_;
};

}  // namespace brink::uq
