#pragma once

#include "study/collect/member_run.hpp"

namespace brink::study {

/// A study's members on one of its grids.
struct LevelRun {
  int level = 0;
  std::vector<Harvest> harvests;  ///< with the numbers last
  /// On that grid. One thread at a time calls it.
  std::function<Problem(const Member&)> problem_of;
  Summarise summarise;
  int ranks_per_member = 1;
  bool has_solids = false;
};

/// Gives the harvests' ensembles their fields on every rank, from their stores or else from the solver.
/// Collective.
void run_level(LevelRun& run, const StudySettings& settings, const Execution& execution);

}  // namespace brink::study
