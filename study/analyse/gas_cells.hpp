#pragma once

#include <vector>

#include "study/analyse/compression.hpp"

namespace brink::study {

/// Leaves the solid cells, which are NaN, out of a study's analysis. A solid cell passes no limit.
class GasCells {
 public:
  /// Of some lists of fields.
  GasCells(std::initializer_list<std::span<const std::vector<double>>> lists, const RegionSettings& settings);

  /// Drops the cells that are solid in every member. One that is solid only in some gets a value there that
  /// is on the safe side of the limit.
  void keep_gas(std::span<std::vector<double>> fields, const Compression& already = {}) const;

  template <class T>
  [[nodiscard]] std::vector<T> on_all_cells(const std::vector<T>& values, T fill) const {
    std::vector<T> all(is_ever_gas_.size(), fill);
    for (std::size_t cell = 0, kept = 0; cell < all.size(); ++cell) {
      if (is_ever_gas_[cell] != 0) all[cell] = values[kept++];
    }
    return all;
  }
  /// These do that. A cell that was ever solid has no mean, sd or prediction.
  void restore(Regions& regions) const;
  void restore(PredictedField& prediction) const;

 private:
  void restore_values(std::vector<double>& values) const;

  std::vector<char> is_ever_gas_;
  std::vector<char> is_ever_solid_;
  double safe_ = 0;
};

}  // namespace brink::study
