#pragma once

#include <vector>

#include "brink/study.hpp"

namespace brink::study {

/// The samples of one input. Its coordinate runs from 0 to 1 across them, and is linear in the value, or in
/// its logarithm if the values are positive and span more than a factor of ten.
class SampleScale {
 public:
  explicit SampleScale(std::vector<double> values);

  [[nodiscard]] double coordinate_of(double value) const;
  /// The nearest sample, so that whole numbers stay whole.
  [[nodiscard]] double value(double coordinate) const;

 private:
  [[nodiscard]] double stretched(double value) const;

  std::vector<double> ascending_;
  bool is_logarithmic_;
};

/// Inputs that take their values from one row of a table.
class SampleTable {
 public:
  SampleTable(const std::vector<UncertainParameter>& uncertain, std::vector<Index> columns);

  /// Sets these inputs' coordinates in a row of points, from the first one's, which is a probability. A
  /// single input rises with it. A design prefers the rows that lie far out.
  void draw(Table& points, Index row, bool is_design) const;

 private:
  std::vector<Index> columns_;
  Table coordinates_;  ///< with neighbours together, so that even probabilities give even points
  std::vector<double> design_sums_;  ///< of the design's weights, up to each row
};

}  // namespace brink::study
