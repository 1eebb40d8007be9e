#pragma once

#include <deque>

#include "platform/linalg/blas.hpp"
#include "uq/tile/tile_matrix.hpp"

namespace brink::uq {

/// The finished tiles below the diagonal of column k, on each rank that needs them, ready to update other
/// tiles. An update has its target's precision. For FP32 that is three FP16 products on tensor cores, of each
/// operand's leading and trailing halves: on Hopper, plain FP32 is slower than FP64, and one TF32 product is
/// too coarse.
class Panel {
 public:
  Panel() = default;
  /// Collective.
  Panel(Queue& queue, TileMatrix& a, Index k);

  /// A_ij −= L_ik L_jkᵀ. The scratch has room for two FP64 tiles, side by side.
  void update(Blas& blas, TileIndex target, MatrixView<double> scratch) const;

 private:
  struct Halves {
    MatrixView<Half> high;
    MatrixView<Half> low;  ///< empty for an FP16 tile
    double scale = 1;
  };

  void update_in_fp64(Blas& blas, TileIndex target, MatrixView<double> scratch) const;
  Halves split(Queue& queue, const Tile& tile);

  const TileMatrix* a_ = nullptr;
  Index first_row_ = 0;
  TileMatrix::ReceivedTiles received_;
  std::vector<Halves> halves_;
  std::deque<Matrix<Half>> storage_;
};

}  // namespace brink::uq
