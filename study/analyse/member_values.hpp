#pragma once

#include <vector>

#include "study/ensemble.hpp"

namespace brink::study {

/// One end of an allowance for a number's error.
struct Shift {
  double factor = 1;
  double shift = 0;

  [[nodiscard]] double of(double value) const { return factor * value + shift; }
  [[nodiscard]] double reaching(double value) const { return (value - shift) / factor; }
};

struct Allowance {
  Shift down;
  Shift up;

  /// With an independent one.
  [[nodiscard]] Allowance joined(const Allowance& other) const;
};

/// A number of each member that has it, which is NaN for the others. A positive one's differences between the
/// grids are taken as ratios.
struct MemberValues {
  std::vector<double> own;
  std::vector<double> coarse;  ///< on cells twice as large, of some members or of none

  /// On the case's grid. If some members are coarse, the whole design has its coarse values with the pairs'
  /// mean difference.
  [[nodiscard]] std::vector<double> corrected(const Ensemble& ensemble, const ParameterSpace& space) const;
  /// For what that misses, in 95% of runs.
  [[nodiscard]] Allowance doubt_of_correction(const Ensemble& ensemble, const ParameterSpace& space) const;
  /// As for a field's band, but from the typical rise and fall among the members.
  [[nodiscard]] Allowance grid_band() const;
};

}  // namespace brink::study
