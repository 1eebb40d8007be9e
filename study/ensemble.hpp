// What passes from collecting a study's members to analysing them.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "brink/study.hpp"
#include "solver/loads/blast_scale.hpp"
#include "study/inputs/parameter_space.hpp"

namespace brink::study {

/// A study's members, wherever their fields came from.
struct Ensemble {
  Grid grid;
  std::vector<Member> members;
  Table points;                             ///< each member's, in ParameterSpace's coordinates
  std::vector<std::vector<double>> fields;  ///< each member's; empty until it is collected, or if it failed
  /// If not, a NaN is a solid only in a cell where every member has one.
  bool nan_is_solid = true;
  /// Whether its design can be weighted to stand for the inputs' distributions. Somebody else's may be a
  /// sweep that leaves gaps.
  bool design_is_a_sample = true;

  /// Of the design's members that did not fail.
  [[nodiscard]] Table training_points() const;
  /// With which these members, in ascending order, stand for the inputs' distributions.
  [[nodiscard]] std::vector<double> weights_of(std::span<const Index> numbers,
                                               const ParameterSpace& space) const;
  /// An upper bound on the chance that a new run would fail, or 0 if no member did.
  [[nodiscard]] double failed_share(const ParameterSpace& space) const;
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

/// "member 3 (x0 = 0.25, energy = 31)", for messages.
std::string describe(const Member& member, const StudySettings& settings);

}  // namespace brink::study
