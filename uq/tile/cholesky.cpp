#include "uq/tile/cholesky.hpp"

#include <cmath>
#include <optional>

#include "platform/linalg/diagonal.hpp"
#include "uq/tile/panel.hpp"

namespace brink::uq {
namespace {

/// A triangular solve is only fast when it is tall, so it takes this many tiles at a time.
constexpr Index solved_together = 8;

/// L_ik = A_ik L_kk⁻ᵀ, in FP64 whatever the tiles' precisions.
void solve_column(Blas& blas, const TileMatrix& a, Index k, MatrixView<double> diagonal,
                  MatrixView<double> stack) {
  const TileLayout& layout = a.layout();
  std::vector<const Tile*> own;
  for (Index i = k + 1; i < layout.tile_rows(); ++i) {
    if (layout.owns({i, k})) own.push_back(&a(i, k));
  }
  for (Index first = 0; first < std::ssize(own); first += solved_together) {
    const auto tiles = std::span(own).subspan(first, std::min(solved_together, std::ssize(own) - first));
    const auto place = [&](Index n) { return stack.row_range(layout.first(n), tiles[n]->rows()); };
    for (Index n = 0; n < std::ssize(tiles); ++n) tiles[n]->read(blas.queue(), place(n));
    blas.trsm_right_transposed(
        diagonal, stack.row_range(0, layout.first(std::ssize(tiles) - 1) + tiles.back()->rows()));
    for (Index n = 0; n < std::ssize(tiles); ++n) tiles[n]->write(blas.queue(), place(n));
  }
}

std::optional<Panel> finish_column(Blas& blas, TileMatrix& a, Index k, MatrixView<double> stack) {
  const TileLayout& layout = a.layout();

  // A_kk = L_kk L_kkᵀ
  bool is_definite = true;
  if (layout.owns({k, k})) {
    is_definite = blas.cholesky(a(k, k).view<double>());
    for_each_entry(blas.queue(), layout.extent(k), layout.extent(k),
                   ClearUpperTriangle{a(k, k).view<double>()});
  }
  if (layout.ranks.min(is_definite ? 1 : 0) == 0) return std::nullopt;

  const TileMatrix::ReceivedTiles diagonal =
      a.broadcast(blas.queue(), std::array{TileIndex{k, k}}, [&](TileIndex, int rank) {
        for (Index i = k + 1; i < std::min<Index>(layout.tile_rows(), k + 1 + layout.grid[0]); ++i) {
          if (layout.owner({i, k}) == rank) return true;
        }
        return false;
      });
  if (diagonal.tiles[0] != nullptr) solve_column(blas, a, k, diagonal.tiles[0]->view<double>(), stack);
  return Panel(blas.queue(), a, k);
}

}  // namespace

bool cholesky(const Streams& streams, TileMatrix& a, const Execution& execution) {
  const TileLayout& layout = a.layout();
  const Index n = layout.tile_rows();
  const Index side = layout.extent(0);
  Queue& bulk = *streams.queue;
  Queue& urgent = *streams.urgent_queue;
  const Matrix<double> stack(bulk, padded(side) * std::min(solved_together, n - 1), side);
  const Matrix<double> scratch(bulk, padded(side), n > 1 ? 2 * side : 0);

  urgent.follow(bulk);
  std::optional<Panel> panel = finish_column(*streams.urgent_blas, a, 0, stack.view());
  std::optional<Panel> previous;
  for (Index k = 0; k + 1 < n && panel; ++k) {
    // A_ij −= L_ik L_jkᵀ. Column k + 1 goes first, so that it can be finished while the others are updated.
    bulk.follow(urgent);
    for (Index j = k + 1; j < n; ++j) {
      for (Index i = j; i < n; ++i) {
        if (layout.owns({i, j})) panel->update(*streams.blas, {i, j}, scratch.view());
      }
      if (j == k + 1) urgent.follow(bulk);
    }
    previous = std::move(panel);  // it must outlast the updates that are still running
    panel = finish_column(*streams.urgent_blas, a, k + 1, stack.view());
    execution.report_together("factorising",
                              1 - std::pow(static_cast<double>(n - k - 2) / static_cast<double>(n), 3));
  }
  bulk.follow(urgent);
  urgent.follow(bulk);
  return panel.has_value();
}

double cholesky_workspace(const TileLayout& layout, bool is_all_fp64) {
  const auto side = static_cast<double>(layout.extent(0));
  const auto below = static_cast<double>(layout.tile_rows() - 1);
  const double panel_bytes = (is_all_fp64 ? 0 : 4) + (layout.ranks.size() > 1 ? 8 : 0);
  return side * side *
         (8 * (2 + std::min<double>(solved_together, below)) +
          2 * below * layout.share_of_rows() * panel_bytes);
}

}  // namespace brink::uq
