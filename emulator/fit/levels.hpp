// Inputs that take only a few levels, as in a factorial design. A left-out row then has neighbours in line
// with it, which a site between the levels lacks, so such sites need a calibration of their own.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "emulator/fit/folds.hpp"

namespace brink::emulator {

class Levels {
 public:
  /// The sample, ascending, shows which inputs repeat their values. The inputs must outlive it.
  Levels(const Table& inputs, const std::vector<Index>& sample);

  [[nodiscard]] bool lies_between(std::span<const double> site) const;
  /// Of any such input; 0 if there is none.
  [[nodiscard]] Index fewest() const;

  /// For each output, the factor on the intervals between the levels. It comes from leaving out whole levels.
  [[nodiscard]] std::vector<double> interval_factors(
      const Table& outputs, int degrees_of_freedom, const FoldPredictor& predict_fold,
      const std::function<SiteResults(const Table& sites)>& predict) const;

 private:
  struct Input {
    Index column = 0;
    std::vector<double> levels;  ///< ascending

    [[nodiscard]] Index level_of(double value) const;
  };

  /// The squares of a row's errors, and of its scales, are summed over the inputs.
  [[nodiscard]] LeftOutRows leave_out(const Table& outputs, const FoldPredictor& predict) const;
  /// A random place in a cell beside each of the rows.
  [[nodiscard]] Table places_between() const;

  const Table* inputs_;
  std::vector<Index> rows_;
  std::vector<Input> gridded_;
};

}  // namespace brink::emulator
