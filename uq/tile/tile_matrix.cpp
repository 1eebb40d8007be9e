#include "uq/tile/tile_matrix.hpp"

#include <utility>

#include "platform/mpi/message_memory.hpp"
#include "platform/mpi/messages.hpp"

namespace brink::uq {
namespace {

constexpr int tile_tag = 200;

}  // namespace

TileMatrix::TileMatrix(Queue& queue, const TileLayout& layout, PrecisionPlan plan,
                       const TileGenerator& generate)
    : layout_(layout), plan_(std::move(plan)), tiles_(layout.tile_count()) {
  const Matrix<double> scratch(queue, layout.extent(0), layout.extent(0));
  for (const TileIndex index : layout.own_tiles()) {
    const Tile& tile = tiles_[TileLayout::number(index)] = make_tile(queue, index);
    if (tile.precision() == TilePrecision::fp64) {
      generate(index, tile.view<double>());
    } else {
      generate(index, scratch.view().row_range(0, tile.rows()).column_range(0, tile.columns()));
      tile.write(queue, scratch.view());
    }
  }
}

double TileMatrix::bytes(const TileLayout& layout, const PrecisionMap& map) {
  double total = 0;
  for (const auto [i, j] : layout.own_tiles())
    total += static_cast<double>(Tile::bytes(map.at(i, j), layout.extent(i), layout.extent(j)));
  return total;
}

Tile TileMatrix::make_tile(Queue& queue, TileIndex tile) const {
  const TilePrecision precision = plan_.map.at(tile.i, tile.j);
  return {queue, precision, layout_.extent(tile.i), layout_.extent(tile.j),
          precision == TilePrecision::fp16 ? plan_.half_scale(precision) : 1};
}

double* TileMatrix::staging(Queue& queue, Index words) {
  if (words > staging_words_) {
    staging_ = allocate_for_messages(queue, words * sizeof(double));
    staging_words_ = words;
  }
  return static_cast<double*>(staging_.get());
}

TileMatrix::ReceivedTiles TileMatrix::broadcast(Queue& queue, std::span<const TileIndex> tiles,
                                                const std::function<bool(TileIndex, int rank)>& needs) {
  const Communicator& ranks = layout_.ranks;
  ReceivedTiles received;
  std::vector<Transfer> transfers;
  for (const TileIndex index : tiles) {
    const Tile* tile = &(*this)(index.i, index.j);
    Transfer transfer;
    if (layout_.owns(index)) {
      for (int rank = 0; rank < ranks.size(); ++rank) {
        if (rank != ranks.rank() && needs(index, rank)) transfer.receivers.push_back(rank);
      }
    } else if (needs(index, ranks.rank())) {
      tile = &received.copies.emplace_back(make_tile(queue, index));
      transfer.sender = layout_.owner(index);
    }
    transfer.words = transfer.message = tile->words();
    if (transfer.sender >= 0 || !transfer.receivers.empty()) transfers.push_back(transfer);
    received.tiles.push_back(needs(index, ranks.rank()) ? tile : nullptr);
  }
  carry_out(queue, transfers);
  return received;
}

void TileMatrix::carry_out(Queue& queue, std::vector<Transfer>& transfers) {
  // A GPU's tiles pass through memory that MPI can reach.
  const bool stages = queue.device() == Device::gpu;
  Index words = 0;
  for (const Transfer& transfer : transfers) words += stages ? std::ssize(transfer.words) : 0;
  double* room = staging(queue, words);
  Messages messages(layout_.ranks);
  for (Transfer& transfer : transfers) {
    if (stages) {
      transfer.message = {std::exchange(room, room + transfer.words.size()), transfer.words.size()};
      if (transfer.sender < 0)
        queue.copy(transfer.message.data(), transfer.words.data(), transfer.words.size_bytes());
    }
    if (transfer.sender >= 0) messages.receive(transfer.message, transfer.sender, tile_tag);
    for (const int rank : transfer.receivers) messages.send(transfer.message, rank, tile_tag);
    sent_bytes_ += static_cast<double>(transfer.receivers.size() * transfer.words.size_bytes());
  }
  messages.wait();
  for (const Transfer& transfer : transfers) {
    if (stages && transfer.sender >= 0)
      queue.copy(transfer.words.data(), transfer.message.data(), transfer.words.size_bytes());
  }
}

}  // namespace brink::uq
