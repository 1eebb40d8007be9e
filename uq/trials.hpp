#pragma once

#include <span>
#include <vector>

#include "brink/regions.hpp"

namespace brink::uq {

/// How one replicate's regions compare with its truth.
struct TrialScore {
  bool inner_holds = false;
  bool outer_holds = false;
  double band = 0;

  static TrialScore of(const Regions& regions, std::span<const double> truth, const RegionSettings& settings);
};

MeasuredCoverage tally(const std::vector<TrialScore>& scores);

}  // namespace brink::uq
