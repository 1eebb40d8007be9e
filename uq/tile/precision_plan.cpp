#include "uq/tile/precision_plan.hpp"

#include <algorithm>
#include <cmath>

namespace brink::uq {
namespace {

/// 1 / the unit roundoff.
double resolution(TilePrecision precision) {
  return precision == TilePrecision::fp16 ? 0x1p11 : 0x1p24;
}

}  // namespace

PrecisionPlan PrecisionPlan::all_fp64(const TileLayout& layout) {
  return {.map = {.tile_rows = layout.tile_rows(),
                  .tiles = std::vector(layout.tile_count(), TilePrecision::fp64)}};
}

bool PrecisionPlan::is_all_fp64() const {
  return std::ranges::count(map.tiles, TilePrecision::fp64) == std::ssize(map.tiles);
}

double PrecisionPlan::half_scale(TilePrecision precision) const {
  constexpr int for_unit_entries = 14;
  if (precision == TilePrecision::fp64) return std::ldexp(1, for_unit_entries);
  // The largest root-mean-square entry that such a tile can have goes to about 1/16.
  const int exponent = -4 - std::ilogb(tolerance * resolution(precision) * rms_entry);
  return std::ldexp(1, std::clamp(exponent, for_unit_entries, 50));
}

PrecisionPlan TileSizes::plan(const TileLayout& layout, double tolerance) const {
  double squared_norm = 0;
  for (Index i = 0; i < layout.tile_rows(); ++i) {
    for (Index j = 0; j <= i; ++j)
      squared_norm += (i == j ? 1 : 2) * square(norms[TileLayout::number({i, j})]);
  }
  PrecisionPlan result = PrecisionPlan::all_fp64(layout);
  result.tolerance = tolerance;
  result.rms_entry = std::sqrt(squared_norm) / static_cast<double>(layout.order);
  for (Index i = 0; i < layout.tile_rows(); ++i) {
    for (Index j = 0; j < i; ++j) {
      const Index n = TileLayout::number({i, j});
      const double share = static_cast<double>(layout.tile_rows()) * norms[n] / std::sqrt(squared_norm);
      for (const TilePrecision precision : {TilePrecision::fp32, TilePrecision::fp16}) {
        if (share < tolerance * resolution(precision)) result.map.tiles[n] = precision;
      }
    }
  }
  return result;
}

bool TileSizes::keeps_fp16_small(const PrecisionMap& map) const {
  constexpr double limit = 1e-4 / 0x1p-10;
  const double largest_norm = std::ranges::max(norms);
  const double largest_entry = std::ranges::max(largest);
  for (std::size_t n = 0; n < norms.size(); ++n) {
    if (map.tiles[n] == TilePrecision::fp16 &&
        std::max(norms[n] / largest_norm, largest[n] / largest_entry) >= limit)
      return false;
  }
  return true;
}

PrecisionPlan TileSizes::automatic_plan(const TileLayout& layout, double tolerance) const {
  PrecisionPlan result = plan(layout, tolerance);
  while (!keeps_fp16_small(result.map)) result = plan(layout, 0.9 * result.tolerance);
  return result;
}

}  // namespace brink::uq
