#pragma once

#include <vector>

#include "jobs/study/members.hpp"

namespace brink::jobs {

/// Numbers of cells, ascending. Both lists are empty if a study is about all cells.
struct StudySites {
  std::vector<Index> asked;
  /// With the cells around each probe, which has its verdict wherever it lies.
  std::vector<Index> kept;
};

/// The cells of gas on the ground, or on all surfaces, in the nominal case and in any member.
StudySites choose_sites(const Case& nominal, const MemberCases& cases, const StudyPlan& plan);

/// About how many there will be, without the work of finding them.
Index likely_sites(const Grid& grid, SiteChoice choice);

}  // namespace brink::jobs
