#pragma once

#include "brink/study.hpp"

namespace brink::study {

/// A normal or lognormal distribution. Its coordinate is linear in its standard score, and runs from 0 to 1
/// across a design.
class Bell {
 public:
  explicit Bell(Distribution distribution);

  static double score(const Distribution& distribution, double value);

  [[nodiscard]] double sample_coordinate(double p) const { return coordinate(score_quantile(p)); }
  /// A design is wider than the distribution, and leaves out its far tails.
  [[nodiscard]] double design_coordinate(double p) const;
  [[nodiscard]] double coordinate_of(double value) const { return coordinate(score(distribution_, value)); }
  [[nodiscard]] double value(double coordinate) const;

 private:
  [[nodiscard]] double score_quantile(double p) const;
  [[nodiscard]] double coordinate(double z) const { return (z - first_) / (last_ - first_); }

  Distribution distribution_;
  double first_;
  double last_;
};

/// Of the standard normal distribution.
double normal_quantile(double p);

}  // namespace brink::study
