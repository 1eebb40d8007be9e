#include "uq/tile/panel.hpp"

namespace brink::uq {
namespace {

/// L_ik updates row i up to the diagonal, and column i from there down.
bool updates_with(const TileLayout& layout, TileIndex tile, int rank) {
  for (Index j = tile.j + 1; j <= std::min<Index>(tile.i, tile.j + layout.grid[1]); ++j) {
    if (layout.owner({tile.i, j}) == rank) return true;
  }
  for (Index i = tile.i; i < std::min<Index>(layout.tile_rows(), tile.i + layout.grid[0]); ++i) {
    if (layout.owner({i, tile.i}) == rank) return true;
  }
  return false;
}

}  // namespace

Panel::Panel(Queue& queue, TileMatrix& a, Index k) : a_(&a), first_row_(k + 1) {
  std::vector<TileIndex> column;
  for (Index i = first_row_; i < a.layout().tile_rows(); ++i) column.push_back({i, k});
  received_ = a.broadcast(queue, column,
                          [&](TileIndex tile, int rank) { return updates_with(a.layout(), tile, rank); });
  if (a.plan().is_all_fp64()) return;
  for (const Tile* tile : received_.tiles)
    halves_.push_back(tile == nullptr ? Halves{} : split(queue, *tile));
}

Panel::Halves Panel::split(Queue& queue, const Tile& tile) {
  if (tile.precision() == TilePrecision::fp16) return {.high = tile.view<Half>(), .scale = tile.scale()};
  const MatrixView<Half> both =
      storage_.emplace_back(queue, padded(tile.rows()), 2 * tile.columns()).view().row_range(0, tile.rows());
  const Halves halves{.high = both.column_range(0, tile.columns()),
                      .low = both.column_range(tile.columns(), tile.columns()),
                      .scale = a_->plan().half_scale(tile.precision())};
  const auto from = [&]<class T>(MatrixView<T> entries) {
    for_each_entry(queue, entries.rows, entries.columns,
                   Split<T>{.from = entries, .high = halves.high, .low = halves.low, .factor = halves.scale});
  };
  tile.precision() == TilePrecision::fp32 ? from(tile.view<float>()) : from(tile.view<double>());
  return halves;
}

void Panel::update_in_fp64(Blas& blas, TileIndex target, MatrixView<double> scratch) const {
  const MatrixView<double> c = (*a_)(target.i, target.j).view<double>();
  const MatrixView<double> left = received_.tiles[target.i - first_row_]->in_fp64(blas.queue(), scratch);
  if (target.i == target.j) {
    blas.syrk_update(left, c);
    return;
  }
  const MatrixView<double> right = received_.tiles[target.j - first_row_]->in_fp64(
      blas.queue(), scratch.column_range(left.columns, left.columns));
  blas.gemm(-1, left, Op::none, right, Op::transpose, 1, c);
}

void Panel::update(Blas& blas, TileIndex target, MatrixView<double> scratch) const {
  const Tile& c = (*a_)(target.i, target.j);
  if (c.precision() == TilePrecision::fp64) {
    update_in_fp64(blas, target, scratch);
    return;
  }
  const Halves& left = halves_[target.i - first_row_];
  const Halves& right = halves_[target.j - first_row_];
  const auto alpha = static_cast<float>(-c.scale() / (left.scale * right.scale));
  if (c.precision() == TilePrecision::fp16) {
    blas.gemm(alpha, left.high, right.high, Op::transpose, 1, c.view<Half>());
    return;
  }
  blas.gemm(alpha, left.high, right.high, Op::transpose, 1, c.view<float>());
  const auto low_alpha = static_cast<float>(alpha / low_half_scale);
  if (right.low.data != nullptr)
    blas.gemm(low_alpha, left.high, right.low, Op::transpose, 1, c.view<float>());
  if (left.low.data != nullptr) blas.gemm(low_alpha, left.low, right.high, Op::transpose, 1, c.view<float>());
}

}  // namespace brink::uq
