#pragma once

#include <algorithm>

#include "emulator/fields/field_emulator.hpp"

namespace brink::study {

/// Makes many emulated fields at once, as signed departures from the centre, a run of cells at a time. Taking
/// all cells for a few fields instead would read every member again for each few.
class FieldBlocks {
 public:
  static constexpr Index most_fields = 2048;

  enum class Column { field, cell };

  FieldBlocks(const emulator::FieldEmulator& emulator, double sign, Blas& blas)
      : deviations_(emulator.deviations()),
        sign_(sign),
        blas_(&blas),
        cells_at_a_time_(cells_at_a_time(deviations_.rows, blas.queue().device())),
        room_(blas.queue(), cells_at_a_time_ * most_fields) {}

  static double bytes(Index cells, Device device) {
    return static_cast<double>(cells_at_a_time(cells, device) * most_fields) * sizeof(double);
  }

  /// Calls consume(block, first_cell), with a field for each of at most most_fields columns of weights.
  template <class Consume>
  void for_each(MatrixView<double> weights, Column column, const Consume& consume) const {
    for (Index first = 0; first < deviations_.rows; first += cells_at_a_time_) {
      const MatrixView<double> cells =
          deviations_.row_range(first, std::min(cells_at_a_time_, deviations_.rows - first));
      if (column == Column::field) {
        const MatrixView<double> block = room_for(cells.rows, weights.columns);
        blas_->gemm(sign_, cells, Op::none, weights, Op::none, 0, block);
        consume(block, first);
      } else {
        const MatrixView<double> block = room_for(weights.columns, cells.rows);
        blas_->gemm(sign_, weights, Op::transpose, cells, Op::transpose, 0, block);
        consume(block, first);
      }
    }
  }

 private:
  static Index cells_at_a_time(Index cells, Device device) {
    return std::min<Index>(cells, device == Device::gpu ? 65536 : 1024);
  }
  [[nodiscard]] MatrixView<double> room_for(Index rows, Index columns) const {
    return {.data = room_.data(), .rows = rows, .columns = columns, .stride = rows};
  }

  MatrixView<double> deviations_;
  double sign_;
  Blas* blas_;
  Index cells_at_a_time_;
  Buffer<double> room_;
};

}  // namespace brink::study
