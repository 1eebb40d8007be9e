#pragma once

#include <vector>

#include "brink/emulator.hpp"

namespace brink::emulator {

/// Training rows, each predicted without itself.
struct LeftOutRows {
  std::vector<Index> rows;
  std::vector<double> mean;  ///< row after row, with an entry for each output
  std::vector<double> scale;
  int degrees_of_freedom = 0;

  /// The mean over outputs of the logarithm of the root mean square error.
  [[nodiscard]] double log_error(const Table& outputs) const;
  /// For each output, the factor on its intervals with which they cover 95%.
  [[nodiscard]] std::vector<double> interval_factors(const Table& outputs) const;
  /// With the true values, and with intervals that are widened by those factors.
  [[nodiscard]] HeldOut beside(const Table& outputs, const std::vector<double>& factors) const;
  /// The predictions of some of the rows, which must be ascending here.
  [[nodiscard]] LeftOutRows among(const std::vector<Index>& chosen) const;
};

}  // namespace brink::emulator
