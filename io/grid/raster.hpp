#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "brink/field.hpp"
#include "io/grid/window.hpp"

namespace brink::io {

struct Frame;

/// A variable from a file. Its cells lie on 1 to 3 ascending axes that need not be evenly spaced, or else
/// each has its own coordinates.
struct Raster {
  std::vector<std::vector<double>> axes;  ///< the coordinates along x, y and z
  std::optional<Grid> grid;               ///< if they are evenly spaced
  Table scattered;                        ///< in place of the axes
  std::vector<double> values;             ///< x varying fastest; NaN where there is none
  bool in_degrees = false;                ///< whether x and y are longitude and latitude
  bool is_single = false;                 ///< whether the values were stored in single precision
  std::string name;                       ///< of the variable
  /// If it comes from a GIS format: its projection as well-known text, which is empty if the file names none.
  std::optional<std::string> projection;
  std::shared_ptr<const Frame> frame;  ///< if it comes from NetCDF

  /// The part of a whole field that lies within the window.
  static Raster of(Field field, const Window& window = {});
  /// The crop's cells, from a field whose block holds them.
  static Raster of(const Field& field, Crop crop);

  /// Of every cell, in columns x, y and z.
  [[nodiscard]] Table places() const;
  /// The number of the cell that holds the point. Scattered cells have no extent.
  [[nodiscard]] std::optional<Index> cell_at(std::span<const double> point) const;
  /// Whether the point lies in a cell that has no value.
  [[nodiscard]] bool is_masked_at(std::span<const double> point) const;
  /// What the file would hold for a number that a user typed.
  [[nodiscard]] double as_stored(double typed) const { return is_single ? static_cast<float>(typed) : typed; }
};

}  // namespace brink::io
