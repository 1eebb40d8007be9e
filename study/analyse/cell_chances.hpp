#pragma once

#include <span>
#include <vector>

#include "study/analyse/estimate.hpp"
#include "study/inputs/parameter_space.hpp"

namespace brink::study {

/// How often the members themselves pass the limit in each cell.
class MemberCounts {
 public:
  MemberCounts() = default;
  /// A row of points for each field, of which the empty ones do not count. If a NaN is no solid, it is
  /// unknown whether the limit is passed there.
  MemberCounts(const Table& points, std::span<const std::vector<double>> fields, bool nan_is_solid,
               const ParameterSpace& space, const RegionSettings& limit);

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
