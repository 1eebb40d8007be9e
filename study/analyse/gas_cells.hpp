#pragma once

#include <vector>

#include "study/ensemble.hpp"

namespace brink::study {

/// Leaves the solid cells, which are NaN, out of a study's analysis. A solid cell passes no limit.
class GasCells {
 public:
  /// Drops the cells that are solid in every member. One that is solid only in some gets a value there that
  /// is on the safe side of the limit.
  GasCells(Ensemble& ensemble, const RegionSettings& settings);

  /// Puts the dropped cells back. A cell that was ever solid has no mean, sd or prediction.
  void restore(StudyResult& result) const;

 private:
  std::vector<bool> is_ever_gas_;
  std::vector<bool> is_ever_solid_;
};

}  // namespace brink::study
