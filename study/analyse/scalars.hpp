#pragma once

#include <array>

#include "study/analyse/sensitivity.hpp"
#include "study/ensemble.hpp"

namespace brink::study {

inline constexpr std::array scalar_probabilities{0.05, 0.25, 0.5, 0.75, 0.95};

/// Of one number, for a new run.
struct ScalarDistribution {
  double mean = 0;
  double sd = 0;
  std::array<double, scalar_probabilities.size()> quantiles{};
  Attribution attribution;
  std::vector<double> draws;  ///< from which the others come, in ascending order
};

/// Of one entry of the members' fields, which must be finite in all of the design's that did not fail.
ScalarDistribution distribution_of(const Ensemble& ensemble, Index entry, const StudySettings& settings,
                                   const Execution& execution);

}  // namespace brink::study
