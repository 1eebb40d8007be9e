#pragma once

#include <array>
#include <optional>

#include "solver/loads/recovery.hpp"
#include "study/analyse/sensitivity.hpp"
#include "study/estimate.hpp"

namespace brink::study {

inline constexpr std::array scalar_probabilities{0.05, 0.25, 0.5, 0.75, 0.95};

struct ScalarQuestion {
  MemberValues values;
  /// The factors between which its converged value lies, where more is known than the coarser grid shows.
  std::optional<solver::LoadRange> range;
  std::optional<RegionSettings> limit;  ///< of which only the side and the threshold count
};

/// Of one number, for a new run. The ranges allow for the emulator's error and the grid's.
struct ScalarDistribution {
  double explained = NAN;    ///< as in TestedScalar
  bool is_emulated = false;  ///< If not, all but the indices are the members' own.
  double mean = 0;
  double sd = 0;
  std::array<Estimate, scalar_probabilities.size()> quantiles{};
  Estimate chance;  ///< of passing any limit
  Attribution attribution;
};

/// The ensemble gives the members and their points.
ScalarDistribution distribution_of(const ScalarQuestion& question, const Ensemble& ensemble,
                                   const StudySettings& settings, const Execution& execution);

}  // namespace brink::study
