#pragma once

#include <string>

#include "app/data_source.hpp"
#include "app/invocation.hpp"
#include "app/sites.hpp"
#include "brink/regions.hpp"

namespace brink::app {

/// The outputs that `regions` and `study` share.
struct RegionResults {
  const std::string& variable;
  const Sites& sites;
  const Regions& regions;
  const RegionSettings& settings;
  bool in_degrees = false;
  bool is_logarithm = false;  ///< whether the mean and sd are

  /// regions.h5, regions.csv, regions.vti or .vtp, and contours.vtp.
  void write_files(Invocation& invocation, const io::Json& resolved) const;
  /// The critical values and the regions' sizes.
  [[nodiscard]] io::Json summary() const;
  void print(Invocation& invocation) const;
  /// The map, with a dot for each marker, and the sizes.
  void add_to(io::Report& report, const Table& markers) const;
  /// The regions over any values of the sites.
  [[nodiscard]] std::string map(const std::vector<double>& values, Table markers) const;

  /// "rho is at or below 0.998"
  [[nodiscard]] std::string condition() const;
  /// What the confidence promises, as a sentence.
  [[nodiscard]] std::string guarantee() const;

 private:
  /// In km² on the globe.
  [[nodiscard]] double area_of(const std::vector<bool>& region, const Grid& grid) const;
  /// 1 or 0 for each cell of the grid, or else for each site.
  [[nodiscard]] std::vector<double> spread(const std::vector<bool>& region) const;
};

}  // namespace brink::app
