// What passes from collecting a study's members to analysing them.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "brink/study.hpp"
#include "solver/loads/blast_scale.hpp"

namespace brink::study {

/// A study's members, wherever their fields came from.
struct Ensemble {
  Grid grid;
  std::vector<Member> members;
  Table points;                             ///< each member's, in ParameterSpace's coordinates
  std::vector<std::vector<double>> fields;  ///< each member's; empty until it is collected, or if it failed
  /// If not, a NaN is a solid only in a cell where every member has one.
  bool nan_is_solid = true;

  /// Of the design's members that did not fail.
  [[nodiscard]] Table training_points() const;
};

/// The same members on cells twice as large, and the first few on cells four times as large.
struct CoarserEnsembles {
  Ensemble halved;
  Ensemble quartered;
  /// A member's field on its own grid, with its recovered loads at the high or the low ends of their ranges.
  /// Two grids can agree on such a load by chance. It may be empty, and any thread may call it.
  std::function<std::vector<double>(Index member, std::span<const double> field, bool is_high)> at_range_end;
};

/// The design and then the validation runs, with no grid and no field yet. A coarser grid needs only the
/// design, and the coarsest only a few of its members.
Ensemble plan_ensemble(const StudySettings& settings, int halvings = 0);

/// The field times one end of a range.
std::vector<double> at_range_end(std::span<const double> field, const solver::LoadRange& range, bool is_high);

double failed_share(const std::vector<Member>& members);

/// "member 3 (x0 = 0.25, energy = 31)", for messages.
std::string describe(const Member& member, const StudySettings& settings);

}  // namespace brink::study
