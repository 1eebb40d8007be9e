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
  bool is_joined = true;           ///< a line rather than dots
  std::vector<std::string> notes;  ///< if any, to write beside each point
};

/// Both axes are logarithmic, so points that are not positive are left out.
std::string log_plot(const std::vector<Curve>& curves, const std::string& x_label,
                     const std::string& y_label);

std::string line_plot(const std::vector<Curve>& curves, const std::string& x_label,
                      const std::string& y_label);

/// A lower triangle of squares, row by row, each in the colour of the label that its kind numbers.
std::string draw_triangle(Index rows, std::span<const int> kinds, const std::vector<std::string>& labels);

/// What a reading says of a limit. A detection limit may leave that open.
enum class Outcome { short_of_limit, open, past_limit };

struct RegionMap {
  static constexpr Index most_numbered = 20;  ///< of the places to read

  const Table& sites;
  const std::optional<Grid>& grid;  ///< if the sites lie on one; the next three then cover all its cells
  std::vector<double> values;       ///< NaN where there is no site
  std::vector<double> inner;        ///< 1 or 0; empty if there are no regions
  std::vector<double> outer;
  const Table& markers;
  std::vector<std::string> axes;
  std::string quantity;
  Table next{};                       ///< places to read
  std::span<const Outcome> outcomes;  ///< of each marker
  bool shows_values = true;
  std::vector<double> likely;  ///< with the outlines: 1 where the limit is passed more likely than not
};

/// On a grid, the regions' outlines over the values, or else the regions in colours (in 3D, the middle plane
/// along z). Scattered sites are coloured by region.
std::string draw(const RegionMap& map);

}  // namespace brink::io
