#pragma once

#include <vector>

#include "study/analyse/member_values.hpp"
#include "study/analyse/scalar_emulator.hpp"

namespace brink::study {

/// A scalar's runs and its emulator, with how that did on runs that it had not seen.
struct TestedScalar {
  /// The space must outlive it.
  TestedScalar(const ParameterSpace& space, const Ensemble& ensemble, const std::vector<double>& values,
               const Execution& execution);

  ScalarRuns design;
  ScalarRuns fresh;
  ScalarRuns all;
  std::vector<double> weights;  ///< of all
  double mean = 0;  ///< of those, and likewise the variance, which is 0 if only rounding causes it
  double variance = 0;
  ScalarEmulator emulator;

  /// The share of the variance that the emulator gets right on the fresh runs; NaN without runs or variance.
  double explained = NAN;
  /// The share that it misses, by the worse of the fresh and the left-out runs, and a 95% bound on that.
  double unexplained = 0;
  double most_unexplained = 0;
  double worst_share = 0;  ///< its largest error on a likely run, in standard deviations of the scalar
  /// On its own scale: that error, and the root mean square.
  double worst_error = 0;
  double typical_error = 0;

  /// Of some emulator, on the fresh runs and its left-out ones together.
  [[nodiscard]] double mean_square_error_of(const ScalarEmulator& other) const;
};

}  // namespace brink::study
