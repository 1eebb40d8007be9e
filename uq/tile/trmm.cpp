#include "uq/tile/trmm.hpp"

namespace brink::uq {

RowShares::RowShares(const TileLayout& layout) : layout_(layout) {
  for (int groups = 2; groups <= layout.ranks.size() && groups <= layout.tile_rows() / 2; ++groups) {
    if (layout.ranks.size() % groups == 0) groups_ = groups;
  }
}

bool RowShares::holds(int rank, Index tile_row) const {
  // Dealing the rows back and forth from the longest evens out their lengths.
  const Index turn = (layout_.tile_rows() - 1 - tile_row) % (2 * Index{groups_});
  return std::min(turn, 2 * groups_ - 1 - turn) == rank % groups_;
}

Communicator::Share RowShares::own_draws(Index draws) const {
  return Communicator::Share::of(draws, layout_.ranks.rank() / groups_, layout_.ranks.size() / groups_);
}

double RowShares::bytes(Index entry_size, Device device) const {
  const auto order = static_cast<double>(layout_.order);
  const auto side = static_cast<double>(layout_.extent(0));
  return static_cast<double>(entry_size) *
         (order * (order + side) / (2 * groups_) + static_cast<double>(batch(device)) * (order + 2 * side));
}

Index RowShares::batch(Device device) {
  // On a GPU, two whole waves of a 2,048-row product on 132 multiprocessors.
  return device == Device::gpu ? 4224 : 1024;
}

template <class T>
Trmm<T>::Trmm(Blas& blas, TileMatrix& factor)
    : blas_(&blas), layout_(factor.layout()), shares_(layout_), rows_(layout_.tile_rows()) {
  Queue& queue = blas.queue();
  for (Index i = 0; i < layout_.tile_rows(); ++i) {
    std::vector<TileIndex> tiles;
    for (Index j = 0; j <= i; ++j) tiles.push_back({i, j});
    const auto received =
        factor.broadcast(queue, tiles, [&](TileIndex, int rank) { return shares_.holds(rank, i); });
    if (shares_.holds(layout_.ranks.rank(), i)) {
      rows_[i] = {queue, padded(layout_.extent(i)), layout_.first(i) + layout_.extent(i)};
      for (Index j = 0; j <= i; ++j)
        received.tiles[j]->read(queue, rows_[i].view().column_range(layout_.first(j), layout_.extent(j)),
                                scale);
    }
    for (const TileIndex tile : tiles) factor.release(tile);
  }
}

template <class T>
void Trmm<T>::draw(std::uint64_t seed, Index draws, const Consume& consume,
                   const Execution& execution) const {
  Queue& queue = blas_->queue();
  const Communicator::Share own = shares_.own_draws(draws);
  const Index batch = std::min(own.count, RowShares::batch(queue.device()));
  const Matrix<T> normals(queue, padded(layout_.order), batch);
  const Matrix<Accumulator<T>> scratch(queue, padded(layout_.extent(0)), batch);
  for (Index done = 0; done < own.count; done += batch) {
    const MatrixView<T> z = normals.view().column_range(0, std::min(batch, own.count - done));
    for_each_entry(queue, divide_up<Index>(layout_.order, 4), z.columns,
                   FillNormals<T>{.normals = z,
                                  .random = {.seed = seed, .use = RandomUse::field_draws},
                                  .first_draw = own.first + done});
    for (Index i = 0; i < layout_.tile_rows(); ++i) {
      if (!shares_.holds(layout_.ranks.rank(), i)) continue;
      // (L Z)_i = Σ_{k ≤ i} L_ik Z_k
      const MatrixView<T> row = rows_[i].view().row_range(0, layout_.extent(i));
      const auto product = scratch.view().row_range(0, row.rows).column_range(0, z.columns);
      if constexpr (std::is_same_v<T, Half>) {
        blas_->gemm(static_cast<float>(1 / scale), row, z.row_range(0, row.columns), Op::none, 0, product);
      } else {
        blas_->gemm(row, z.row_range(0, row.columns), product);
      }
      consume(product, layout_.first(i), own.first + done);
    }
    execution.report("simulating", static_cast<double>(done + z.columns) / static_cast<double>(own.count));
  }
}

template class Trmm<Half>;
template class Trmm<double>;

}  // namespace brink::uq
