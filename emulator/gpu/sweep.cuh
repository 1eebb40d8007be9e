#pragma once

#include <array>

#include "emulator/fit/tableau.hpp"

namespace brink::emulator {

inline constexpr int tile_side = 8;

/// One thread's share of a tableau that is cut into tiles of 8 × 8: the entry at its own place in each tile
/// on or below the diagonal. Only the pivot's column then passes through shared memory.
template <int Tiles>
class TableauShare {
 public:
  __device__ explicit TableauShare(const Tableau& tableau) : tableau_(tableau) {
    for_each_entry([&](double& entry, int i, int j) {
      const double* const stored = i < j ? place(j, i) : place(i, j);
      entry = stored == nullptr ? 0 : *stored;
    });
  }

  __device__ void store() {
    for_each_entry([&](double entry, int i, int j) {
      if (double* const stored = place(i, j); j <= i && stored != nullptr) *stored = entry;
    });
  }

  /// Moves the column of pivot 8 × Tile + offset to shared memory, as sweep_in_memory does.
  template <int Tile>
  __device__ void publish(int offset, double* column) {
    if (across_ == offset) {
#pragma unroll
      for (int i = Tile; i < Tiles; ++i) {
        column[i * tile_side + down_] = entries_[i][Tile];
        entries_[i][Tile] = 0;
      }
    }
    if (down_ != offset) return;
#pragma unroll
    for (int j = 0; j <= Tile; ++j) {
      if (j < Tile) column[j * tile_side + across_] = entries_[Tile][j];
      entries_[Tile][j] = 0;
    }
    if (across_ == offset) {
      tableau_.pivots[Tile * tile_side + offset] = column[Tile * tile_side + offset];
      column[Tile * tile_side + offset] = -1;
    }
  }

  __device__ void update(const double* column, double inverse_pivot) {
    std::array<double, Tiles> right{};
#pragma unroll
    for (int i = 0; i < Tiles; ++i) {
      right[i] = column[i * tile_side + across_];
      const double left = column[i * tile_side + down_] * inverse_pivot;
#pragma unroll
      for (int j = 0; j <= i; ++j) entries_[i][j] -= left * right[j];
    }
  }

 private:
  template <class Body>
  __device__ void for_each_entry(const Body& body) {
#pragma unroll
    for (int i = 0; i < Tiles; ++i) {
#pragma unroll
      for (int j = 0; j <= i; ++j) body(entries_[i][j], i * tile_side + down_, j * tile_side + across_);
    }
  }

  /// Where the tableau keeps an entry of the lower triangle, if it does.
  [[nodiscard]] __device__ double* place(int i, int j) const {
    const int n = tableau_.size;
    if (i >= tableau_.rows || (j > n && j != i)) return nullptr;
    return &tableau_.entries[i * tableau_.stride + (j > n ? n + 1 : j)];
  }

  const Tableau& tableau_;
  int down_ = static_cast<int>(threadIdx.x) / tile_side;
  int across_ = static_cast<int>(threadIdx.x) % tile_side;
  std::array<std::array<double, Tiles>, Tiles> entries_;
};

template <int Tiles, int Tile = 0>
__device__ void sweep_tiles(TableauShare<Tiles>& share, const Tableau& tableau, double* columns) {
#pragma unroll 1
  for (int offset = 0; offset < tile_side && Tile * tile_side + offset < tableau.size; ++offset) {
    // Alternating between two columns saves a barrier.
    double* const column = columns + (offset % 2 == 0 ? 0 : Tiles * tile_side);
    share.template publish<Tile>(offset, column);
    __syncthreads();
    share.update(column, __drcp_rn(tableau.pivots[Tile * tile_side + offset]));
  }
  if constexpr (Tile + 1 < Tiles) sweep_tiles<Tiles, Tile + 1>(share, tableau, columns);
}

/// For a block of 64 threads. `columns` is shared memory for two columns of 8 × Tiles entries.
template <int Tiles>
__device__ void sweep_in_registers(const Tableau& tableau, double* columns) {
  TableauShare<Tiles> share(tableau);
  sweep_tiles(share, tableau, columns);
  share.store();
  __syncthreads();
}

}  // namespace brink::emulator
