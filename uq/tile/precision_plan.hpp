// Which tile gets which precision (Higham and Mary 2022, as Zhang and others apply it).
#pragma once

#include <functional>
#include <vector>

#include "brink/regions.hpp"
#include "platform/linalg/matrix.hpp"
#include "uq/tile/layout.hpp"

namespace brink::uq {

/// Writes one tile of a symmetric matrix with unit diagonal. It may be asked for a tile several times.
using TileGenerator = std::function<void(TileIndex, MatrixView<double>)>;

struct PrecisionPlan {
  PrecisionMap map;
  double tolerance = 0;
  double rms_entry = 1;  ///< of the whole matrix

  static PrecisionPlan all_fp64(const TileLayout& layout);

  [[nodiscard]] bool is_all_fp64() const;
  /// The power of two that brings the entries of such a tile into FP16's range. It is the same for all of
  /// them, and leaves room for what the factorisation fills in.
  [[nodiscard]] double half_scale(TilePrecision precision) const;
};

/// The size of each tile's entries, in the order of TileLayout::number.
struct TileSizes {
  std::vector<double> norms;  ///< Frobenius
  std::vector<double> largest;

  /// With r = tile rows × ‖A_ij‖/‖A‖, a tile off the diagonal is FP16 if r < tolerance × 2¹¹, else FP32 if
  /// r < tolerance × 2²⁴.
  [[nodiscard]] PrecisionPlan plan(const TileLayout& layout, double tolerance) const;
  /// The paper's equation 11: no FP16 tile comes near the largest in its norm or in an entry.
  [[nodiscard]] bool keeps_fp16_small(const PrecisionMap& map) const;
  /// Lowers the tolerance in steps of a tenth until that holds.
  [[nodiscard]] PrecisionPlan automatic_plan(const TileLayout& layout, double tolerance) const;
};

}  // namespace brink::uq
