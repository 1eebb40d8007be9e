#pragma once

#include <array>
#include <vector>

#include "brink/study.hpp"
#include "platform/linalg/small_cholesky.hpp"

namespace brink::study {

/// A Gaussian copula that has a study's correlations of ranks.
class Copula {
 public:
  /// Throws InputError if they name what cannot be correlated, or contradict each other.
  explicit Copula(const StudySettings& settings);

  /// The columns of each correlation.
  [[nodiscard]] const std::vector<std::array<Index, 2>>& pairs() const { return pairs_; }
  /// Correlates a row of independent probabilities.
  void apply(Table& probabilities, Index row) const;

 private:
  std::vector<std::array<Index, 2>> pairs_;
  std::vector<Index> columns_;  ///< that are in some pair, ascending
  SmallCholesky factor_{0, 0};
};

}  // namespace brink::study
