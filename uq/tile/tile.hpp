#pragma once

#include <span>

#include "brink/regions.hpp"
#include "platform/device/loops.hpp"
#include "uq/tile/conversions.hpp"
#include "uq/tile/layout.hpp"

namespace brink::uq {

/// A block of a matrix, stored in one precision as its values times a power of two.
class Tile {
 public:
  static Index bytes(TilePrecision precision, Index rows, Index columns) {
    return padded(rows) * columns * (Index{8} >> static_cast<int>(precision));
  }

  Tile() = default;
  Tile(Queue& queue, TilePrecision precision, Index rows, Index columns, double scale)
      : memory_(queue, bytes(precision, rows, columns) / Index{sizeof(double)}),
        precision_(precision),
        rows_(rows),
        columns_(columns),
        scale_(scale) {}

  [[nodiscard]] TilePrecision precision() const { return precision_; }
  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index columns() const { return columns_; }
  [[nodiscard]] double scale() const { return scale_; }
  /// Its memory, whatever the precision.
  [[nodiscard]] std::span<double> words() const {
    return {memory_.data(), static_cast<std::size_t>(memory_.size())};
  }

  /// T must match the precision.
  template <class T>
  [[nodiscard]] MatrixView<T> view() const {
    return {.data = reinterpret_cast<T*>(memory_.data()),
            .rows = rows_,
            .columns = columns_,
            .stride = padded(rows_)};
  }

  /// Writes its values, times the factor, to the top left corner of `to`, and returns that corner.
  template <class To>
  // NOLINTNEXTLINE(modernize-use-nodiscard)
  MatrixView<To> read(Queue& queue, MatrixView<To> to, double factor = 1) const {
    visit([&]<class T>(MatrixView<T> own) {
      for_each_entry(queue, rows_, columns_,
                     Convert<T, To>{.from = own, .to = to, .factor = factor / scale_});
    });
    return to.row_range(0, rows_).column_range(0, columns_);
  }

  void write(Queue& queue, MatrixView<double> from) const {
    visit([&]<class T>(MatrixView<T> own) {
      for_each_entry(queue, rows_, columns_, Convert<double, T>{.from = from, .to = own, .factor = scale_});
    });
  }

  /// Its values in FP64: itself, or else a copy in the scratch.
  [[nodiscard]] MatrixView<double> in_fp64(Queue& queue, MatrixView<double> scratch) const {
    return precision_ == TilePrecision::fp64 ? view<double>() : read(queue, scratch);
  }

 private:
  template <class Work>
  void visit(const Work& work) const {
    switch (precision_) {
      case TilePrecision::fp64: return work(view<double>());
      case TilePrecision::fp32: return work(view<float>());
      case TilePrecision::fp16: return work(view<Half>());
    }
  }

  Buffer<double> memory_;
  TilePrecision precision_ = TilePrecision::fp64;
  Index rows_ = 0;
  Index columns_ = 0;
  double scale_ = 1;
};

}  // namespace brink::uq
