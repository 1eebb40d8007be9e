// Pictures for reports, as SVG.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "brink/field.hpp"

namespace brink::io {

struct Curve {
  std::string label;
  std::vector<double> x;
  std::vector<double> y;
};

/// Both axes are logarithmic, so points that are not positive are left out.
std::string log_plot(const std::vector<Curve>& curves, const std::string& x_label,
                     const std::string& y_label);

struct RegionMap {
  const Table& sites;
  const std::optional<Grid>& grid;  ///< if the sites are its cells
  std::span<const double> values;
  const std::vector<bool>& inner;
  const std::vector<bool>& outer;
  const Table& markers;
};

/// On a grid, the regions' outlines over the values (in 3D, the middle plane along z). Scattered sites are
/// coloured by region.
std::string draw(const RegionMap& map);

}  // namespace brink::io
