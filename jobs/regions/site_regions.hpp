#pragma once

#include <algorithm>
#include <string>

#include "brink/regions.hpp"
#include "brink/results.hpp"
#include "brink/solver/problem.hpp"
#include "jobs/data/sites.hpp"

namespace brink::jobs {

inline Index cells_in(const std::vector<bool>& region) {
  return std::ranges::count(region, true);
}

/// How much of a map the regions take.
struct MapAreas {
  double all = 0;
  double inner = 0;
  double outer = 0;
};

/// Regions with the places that they cover. `regions` and `study` share these.
struct SiteRegions {
  std::string variable;
  Sites sites;
  Regions regions;
  RegionSettings settings;
  bool in_degrees = false;
  bool is_logarithm = false;                ///< whether the mean and sd are
  Geometry geometry = Geometry::cartesian;  ///< of a study's grid
  SiteChoice choice = SiteChoice::cells;
  std::vector<double> low_probability;  ///< a study's 95% range
  std::vector<double> high_probability;
  std::optional<double> frequency;   ///< of a study's events
  std::string units;                 ///< of the variable, if they are known
  double unit_size = 1;              ///< of those, in the values' own
  io::Words axes;                    ///< their labels on a map
  std::string length_units;          ///< of the coordinates, if they are known
  bool has_ground = false;           ///< whether they are of a 3D site that stands on it
  std::vector<Index> ground_layers;  ///< of such a site's columns: the lowest above the terrain
  /// Of true areas to those on the map. They are slow to find, so area_of keeps them.
  mutable std::optional<std::vector<double>> area_ratios;

  /// "mean (Pa)"
  [[nodiscard]] std::string labelled(const std::string& name) const {
    return units.empty() ? name : name + " (" + units + ')';
  }

  /// Whether the sites are so few of their grid's cells that files list them as points.
  [[nodiscard]] bool is_sparse() const { return choice != SiteChoice::cells; }
  /// A mask for each region, the outer one first: on the grid, or if the sites are sparse on its plan.
  [[nodiscard]] io::Arrays masks() const;
  [[nodiscard]] Grid grid_of_masks() const;
  /// Values of the sites on that grid, with 0 elsewhere. A plan has those of the ground and the roofs.
  [[nodiscard]] std::vector<double> on_grid_of_masks(std::vector<double> values) const;

  /// The critical values and the regions' sizes.
  [[nodiscard]] Tree summary() const;
  /// The mean, sd, score, probability, both regions and the confidence, with any
  /// frequencies, at the sites.
  [[nodiscard]] io::Arrays arrays() const;
  /// The powers of ten that the frequency or its upper bound crosses, rising; the highest eight at most.
  [[nodiscard]] std::vector<double> frequency_levels() const;
  /// How many of those levels each site's frequency reaches, or its upper bound.
  [[nodiscard]] std::vector<double> frequency_bands(bool of_the_bound) const;
  /// Those arrays on the whole grid. Other cells are NaN, and outside both regions.
  [[nodiscard]] io::Arrays on_grid(io::Arrays all) const;
  /// 1 or 0 for each cell of the grid, or else for each site.
  [[nodiscard]] std::vector<double> spread(const std::vector<bool>& region) const;
  /// In km² on the globe, the true area on a map, and the true volume on a radial grid.
  [[nodiscard]] double area_of(const std::vector<bool>& region, const Grid& grid) const;
  /// Of a plane grid, or of the ground and the roofs, which the lowest site above the terrain stands for in
  /// each column.
  [[nodiscard]] std::optional<MapAreas> map_areas() const;
  void add_to(JobResult& result) const;
};

}  // namespace brink::jobs
