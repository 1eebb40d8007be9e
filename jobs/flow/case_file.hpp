#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "brink/solver/problem.hpp"
#include "io/config/job_reader.hpp"
#include "jobs/deliverables/harm.hpp"
#include "jobs/flow/output_block.hpp"
#include "jobs/flow/site/layout.hpp"
#include "jobs/flow/units.hpp"
#include "jobs/study/study_block.hpp"

namespace brink::jobs {

struct Case {
  std::vector<std::pair<std::string, double>> parameters;
  Problem problem{.as_given = true};  ///< The reader gives the defaults, so that it can record them.
  SiteLayout layout;
  Units units = Units::unstated;
  std::map<Quantity, FieldFunction> exact;
  std::vector<Harm> harms;
  OutputSettings output;
  Tree releases = Tree::map();  ///< what the summary says of the bursts and the clouds
  io::Words probe_names;
  std::optional<StudyPlan> study;
  std::vector<io::Path> files;  ///< from which the solids and the initial state came
  io::Words warnings;

  /// Whether it is about loads, which makes the preset for shocks the default.
  [[nodiscard]] bool is_site() const {
    return !layout.listed.empty() || !problem.bursts.empty() || !problem.clouds.empty();
  }
  /// Whether it is 3D, with terrain or with a wall for its floor.
  [[nodiscard]] bool has_ground() const {
    return problem.grid.dimensions == 3 &&
           (problem.boundaries[2][0].kind == BoundaryKind::wall || !layout.ground.empty());
  }
  /// Whether its loads are tracked unasked.
  [[nodiscard]] bool has_loads() const {
    return is_site() || problem.ambient || problem.time.stops_once_settled || !harms.empty() ||
           output.contours.are_asked_for;
  }
  [[nodiscard]] bool is_plane_or_space() const {
    return problem.geometry == Geometry::cartesian && problem.grid.dimensions > 1;
  }
  /// Whether its results are also given as a plan, and by building.
  [[nodiscard]] bool has_plan() const {
    return is_plane_or_space() && (is_site() || output.contours.are_asked_for);
  }
  /// Whether they are also GIS layers.
  [[nodiscard]] bool has_layers() const {
    return has_plan() && (!layout.frame.system.empty() || output.contours.are_asked_for);
  }
  [[nodiscard]] Display display() const;
};

/// The top-level keys of a case file.
io::Words case_keys();

/// Puts the `parameters` and the names in `define` into the job's scope.
void declare_parameters(io::JobReader& job);

/// One that leaves its cells to Brink gets stand-ins; see with_cells. Another case may lend its solids, which
/// are then not read.
Case read_case(io::JobReader& job, const Case* same_solids = nullptr);

}  // namespace brink::jobs
