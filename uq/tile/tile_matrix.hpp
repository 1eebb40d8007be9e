#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "uq/tile/precision_plan.hpp"
#include "uq/tile/tile.hpp"

namespace brink::uq {

/// The lower triangle of a matrix whose entries are at most 1 in size. Each rank holds only its own tiles.
class TileMatrix {
 public:
  TileMatrix(Queue& queue, const TileLayout& layout, PrecisionPlan plan, const TileGenerator& generate);

  /// The bytes of this rank's tiles.
  static double bytes(const TileLayout& layout, const PrecisionMap& map);

  [[nodiscard]] const TileLayout& layout() const { return layout_; }
  [[nodiscard]] const PrecisionPlan& plan() const { return plan_; }
  [[nodiscard]] const Tile& operator()(Index i, Index j) const { return tiles_[TileLayout::number({i, j})]; }
  void release(TileIndex tile) { tiles_[TileLayout::number(tile)] = {}; }

  /// The tiles of a broadcast that a rank needs: its own, and copies of the others'.
  struct ReceivedTiles {
    std::vector<const Tile*> tiles;  ///< null where it does not need one
    std::deque<Tile> copies;
  };
  /// Sends each of the tiles, in its stored precision, to the ranks that need it. Collective.
  ReceivedTiles broadcast(Queue& queue, std::span<const TileIndex> tiles,
                          const std::function<bool(TileIndex, int rank)>& needs);
  /// By this rank, so far.
  [[nodiscard]] double sent_bytes() const { return sent_bytes_; }

 private:
  struct Transfer {
    std::span<double> words;
    std::vector<int> receivers;  ///< if this rank sends
    int sender = -1;             ///< if it receives
    std::span<double> message;
  };

  void carry_out(Queue& queue, std::vector<Transfer>& transfers);
  [[nodiscard]] Tile make_tile(Queue& queue, TileIndex tile) const;
  double* staging(Queue& queue, Index words);

  TileLayout layout_;
  PrecisionPlan plan_;
  std::vector<Tile> tiles_;
  std::shared_ptr<void> staging_;
  Index staging_words_ = 0;
  double sent_bytes_ = 0;
};

}  // namespace brink::uq
