#pragma once

#include <span>
#include <string>
#include <vector>

#include "brink/study.hpp"

namespace brink::study {

/// The combinations of the values of a study's choices; a study with no choice has one. A choice's coordinate
/// is the position of its value.
class Choices {
 public:
  static constexpr Index most_combinations = 1000;

  /// Throws InputError if there are more than that.
  explicit Choices(const std::vector<UncertainParameter>& uncertain);

  [[nodiscard]] const std::vector<Index>& columns() const { return columns_; }
  [[nodiscard]] Index combinations() const { return std::ssize(chances_); }
  [[nodiscard]] double chance(Index combination) const { return chances_[combination]; }

  [[nodiscard]] Index combination_at(std::span<const double> point) const;
  /// The rows that have each combination.
  [[nodiscard]] std::vector<std::vector<Index>> split(const Table& points) const;
  void set(Index combination, Table& points, Index row) const;
  /// Sets a row's choices from its coordinates there, which are probabilities.
  void draw(Table& points, Index row) const;

  /// The combination of each run of a design. They take turns until each has `least`, and then get runs in
  /// proportion to the roots of their chances.
  [[nodiscard]] std::vector<Index> for_design(Index runs, Index least) const;

  /// Gives every combination, however rare, its part of `total` points, of which these are number `first` and
  /// on. It returns their weights, which sum to 1 over all. The total is at least twice the combinations.
  std::vector<double> stratify(Table& points, Index first, Index total) const;

  /// " with place = 2", or nothing.
  [[nodiscard]] std::string describe(Index combination) const;

 private:
  std::vector<Index> columns_;
  std::vector<UncertainParameter> choices_;  ///< with weights that sum to 1
  std::vector<double> chances_;              ///< the first choice changes fastest
};

}  // namespace brink::study
