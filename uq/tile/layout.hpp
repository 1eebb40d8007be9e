#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "brink/communicator.hpp"
#include "platform/device/portable.hpp"

namespace brink::uq {

struct TileIndex {
  Index i = 0;
  Index j = 0;
};

/// How the lower triangle of a square matrix is cut into square tiles, and how a grid of ranks holds them,
/// block cyclically. The tiles of the last row and column may be smaller.
struct TileLayout {
  Index order = 0;
  Index tile_size = 1;
  Communicator ranks;
  std::array<int, 2> grid{1, 1};

  [[nodiscard]] Index tile_rows() const { return divide_up(order, tile_size); }
  [[nodiscard]] Index tile_count() const { return number({.i = tile_rows(), .j = 0}); }
  [[nodiscard]] static Index number(TileIndex tile) { return tile.i * (tile.i + 1) / 2 + tile.j; }
  /// The matrix row at which tile row i begins, and the rows that it has.
  [[nodiscard]] Index first(Index i) const { return i * tile_size; }
  [[nodiscard]] Index extent(Index i) const { return std::min(tile_size, order - first(i)); }

  [[nodiscard]] int owner(TileIndex tile) const {
    return static_cast<int>(tile.i % grid[0] * grid[1] + tile.j % grid[1]);
  }
  [[nodiscard]] bool owns(TileIndex tile) const { return owner(tile) == ranks.rank(); }
  [[nodiscard]] std::vector<TileIndex> own_tiles() const {
    std::vector<TileIndex> tiles;
    for (Index i = 0; i < tile_rows(); ++i) {
      for (Index j = 0; j <= i; ++j) {
        if (owns({i, j})) tiles.push_back({i, j});
      }
    }
    return tiles;
  }

  /// About the share of the tile rows in which, or in whose columns, a rank has a tile.
  [[nodiscard]] double share_of_rows() const { return std::min(1.0, 1.0 / grid[0] + 1.0 / grid[1]); }

  /// The most nearly square grid, which sends the least.
  static std::array<int, 2> grid_for(int ranks) {
    int rows = 1;
    for (int divisor = 1; divisor * divisor <= ranks; ++divisor) rows = ranks % divisor == 0 ? divisor : rows;
    return {rows, ranks / rows};
  }
};

/// A stride that tensor cores accept.
inline Index padded(Index rows) {
  return round_up<Index>(rows, 8);
}

}  // namespace brink::uq
