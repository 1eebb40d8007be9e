#pragma once

#include <array>
#include <string>
#include <vector>

#include "brink/field.hpp"

namespace brink::io {

/// A plane or a line of cells, with what stands in it.
struct SiteMap {
  struct Mark {
    double x = 0;
    double y = 0;
    std::string label;
    bool is_burst = false;
  };

  Grid pixels;
  std::array<std::string, 2> axes;
  std::string quantity;
  std::vector<double> values;  ///< of each pixel; empty if no field is shown
  std::vector<int> solids;     ///< of each pixel: 0, or 1 more than the position of its name
  std::vector<std::string> solid_names;
  std::vector<Mark> marks;
  /// If there are any, the values number these zones, from the safest on.
  std::vector<std::string> zones;
  bool has_clear_solids = false;  ///< for a projection, in which a pixel has both a solid and gas
};

/// As SVG. The values are shaded in bands, which grow by factors if they span a wide range.
std::string draw(const SiteMap& map);

}  // namespace brink::io
