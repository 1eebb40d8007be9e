// A study's buildings, each of which passes a limit if any place on its walls or its roof does.
#pragma once

#include "jobs/deliverables/buildings.hpp"
#include "jobs/study/members.hpp"
#include "solver/domain/wall_map.hpp"
#include "study/site_groups.hpp"

namespace brink::jobs {

struct StudiedBuildings {
  std::vector<NamedBuilding> named;  ///< of the nominal case, and then those that only some members have
  std::vector<Index> cells;          ///< beside any of them in any member, ascending
  study::SiteGroups groups;          ///< of positions among those
  CaseBuildings nominal;
  std::shared_ptr<const solver::WallMap> nominal_walls;

  /// There are none unless the case has a plan and the study a limit.
  static StudiedBuildings of(const Case& site, const MemberCases& cases, const StudyPlan& plan);
  /// For each of those named, the least of a measure over its nominal walls and roof; NaN if it has none.
  [[nodiscard]] std::vector<double> least_on_each(
      const std::function<double(const MapPoint&)>& measure) const;
  /// From a value for each of the cells, one for each of the nominal walls'.
  [[nodiscard]] std::vector<double> on_nominal_walls(const Grid& grid, std::span<const double> values) const;
};

}  // namespace brink::jobs
