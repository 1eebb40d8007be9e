// A case's buildings: each footprint, each named part of a mesh, and each other solid but the ground.
#pragma once

#include "brink/dataset.hpp"
#include "io/plot/site_map.hpp"
#include "jobs/flow/case_file.hpp"

namespace brink::jobs {

struct NamedBuilding {
  std::string name;  ///< No other of its solid has it.
  std::string solid;
  Polygons outline;
  std::optional<double> top;    ///< if it lies above the grid's
  bool is_cut_off = false;      ///< by a side or the top of the grid
  bool goes_on_unseen = false;  ///< past one that is not a wall, which would be a mirror

  /// A place within its outline.
  [[nodiscard]] MapPoint middle() const;
  /// The same, within the part that a frame shows, if it shows any.
  [[nodiscard]] MapPoint middle_in(const Extent& frame) const;
  [[nodiscard]] std::pair<std::string, std::string> key() const { return {solid, name}; }
};

struct CaseBuildings {
  std::vector<NamedBuilding> named;
  std::shared_ptr<const WatchedBuildings> watched;  ///< null if there are none
};

CaseBuildings buildings_of(const Case& site);

/// Gives the case's problem those, with the panels that it asks for. Fails at a name that nothing has.
std::vector<NamedBuilding> watch_buildings(io::JobReader& job, Case& site);

/// For maps and sentences. A register's long number keeps only the last digits that tell it from the others.
io::Words short_names(const std::vector<NamedBuilding>& buildings);

/// For a plan of that grid, the names of some of them, in that order.
std::vector<io::SiteMap::Mark> name_marks(const std::vector<NamedBuilding>& buildings,
                                          std::span<const Index> rows, const Grid& grid);

/// In degrees, clockwise from north, which is y.
double bearing_of(const Point& way);
/// Such as "north-east".
const char* compass_name(double bearing);

/// The first columns of their table: the name, the solid and the place.
Columns columns_of(const std::vector<NamedBuilding>& buildings);

}  // namespace brink::jobs
