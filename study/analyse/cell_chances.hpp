#pragma once

#include <vector>

#include "study/ensemble.hpp"
#include "study/estimate.hpp"

namespace brink::study {

/// How often the members themselves pass the limit in each cell.
class MemberCounts {
 public:
  /// Where a NaN is no solid, it is unknown whether the limit is passed.
  MemberCounts(const Ensemble& ensemble, const ParameterSpace& space, const RegionSettings& limit);

  [[nodiscard]] bool is_unknown(std::size_t cell) const { return !unknown_.empty() && unknown_[cell] > 0; }
  /// Takes the emulator's chances on the same cells, and falls back on the members' where those are sharper.
  /// What is unknown counts as passing. Solid cells stay NaN.
  void reconcile(std::vector<Estimate>& chances) const;

 private:
  std::vector<double> passing_;
  std::vector<double> unknown_;
  double trials_ = 0;
};

}  // namespace brink::study
