#pragma once

#include <functional>
#include <type_traits>

#include "platform/linalg/blas.hpp"
#include "platform/math/random.hpp"
#include "uq/tile/tile_matrix.hpp"

namespace brink::uq {

/// The type in which products of T are summed.
template <class T>
using Accumulator = std::conditional_t<std::is_same_v<T, Half>, float, double>;

/// A loop body over groups of four rows: standard normals, one draw a column.
template <class T>
struct FillNormals {
  MatrixView<T> normals;  ///< its stride leaves room for the last group
  Random random;
  Index first_draw;

  BRINK_PORTABLE void operator()(Index group, Index column) const {
    const auto values = random.normals<Accumulator<T>>(group, first_draw + column);
    unrolled<4>([&]<int K>() { normals(4 * group + K, column) = T(values[K]); });
  }
};

/// Who multiplies what. Ranks form groups that each take whole tile rows, and a group's ranks share out the
/// draws. Any rank can make any normal, so the product needs no message.
class RowShares {
 public:
  explicit RowShares(const TileLayout& layout);

  [[nodiscard]] bool holds(int rank, Index tile_row) const;
  [[nodiscard]] Communicator::Share own_draws(Index draws) const;
  /// About the bytes of this rank's rows, and of one batch of draws.
  [[nodiscard]] double bytes(Index entry_size, Device device) const;

  static Index batch(Device device);

 private:
  TileLayout layout_;
  int groups_ = 1;
};

/// L times standard normals, with operands of type T, which is Half or double.
template <class T>
class Trmm {
 public:
  using Consume = std::function<void(MatrixView<Accumulator<T>> block, Index first_row, Index first_draw)>;

  /// Empties the factor into whole tile rows of T, so that one product takes a row. Collective.
  Trmm(Blas& blas, TileMatrix& factor);

  /// Hands over this rank's part of the product, block by block. The whole never exists.
  void draw(std::uint64_t seed, Index draws, const Consume& consume, const Execution& execution) const;

 private:
  /// The factor of a matrix with unit diagonal has no entry above 1.
  static constexpr double scale = std::is_same_v<T, Half> ? 0x1p14 : 1;

  Blas* blas_;
  TileLayout layout_;
  RowShares shares_;
  std::vector<Matrix<T>> rows_;
};

}  // namespace brink::uq
