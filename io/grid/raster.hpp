#pragma once

#include <optional>
#include <span>
#include <vector>

#include "brink/field.hpp"

namespace brink::io {

/// A variable from a file, on 1 to 3 ascending axes that need not be evenly spaced.
struct Raster {
  std::vector<std::vector<double>> axes;  ///< the coordinates along x, y and z
  std::optional<Grid> grid;               ///< if they are evenly spaced
  std::vector<double> values;             ///< x varying fastest; NaN where there is none
  bool in_degrees = false;                ///< whether x and y are longitude and latitude

  static Raster of(Field field);

  [[nodiscard]] Block shape() const;
  /// The cells whose coordinates lie within the bounds, in ascending order. Longitudes are first moved by
  /// whole turns to lie at or above their lower bound. Throws InputError if there are none.
  [[nodiscard]] Raster window(std::span<const double> lower, std::span<const double> upper) const;
  /// Whether the point lies in a cell that has no value.
  [[nodiscard]] bool is_masked_at(std::span<const double> point) const;
};

}  // namespace brink::io
