#pragma once

#include <array>
#include <optional>
#include <vector>

#include "brink/field.hpp"

namespace brink::io {

/// The coordinates along one axis of a field, in the file's order.
struct StoredAxis {
  std::vector<double> coordinates;
  bool is_single = false;  ///< whether they were stored in single precision
};

/// The cells of a field that lie within a window.
struct Crop {
  std::vector<std::vector<double>> axes;                         ///< ascending and distinct
  std::array<std::vector<Index>, 3> positions{{{0}, {0}, {0}}};  ///< of those, along the stored axes
  std::optional<Grid> grid;                                      ///< if they are evenly spaced
};

/// Bounds on the coordinates; empty ones hold everything. A coordinate on a bound, to the precision with
/// which it was stored, is inside. Longitudes are first moved by whole turns to lie at or above their lower
/// bound.
struct Window {
  std::vector<double> lower;
  std::vector<double> upper;

  [[nodiscard]] bool is_bounded() const { return !lower.empty(); }
  /// These throw InputError if the bounds do not suit the axes, or hold no cell.
  [[nodiscard]] Crop crop(const std::vector<StoredAxis>& axes, bool in_degrees) const;
  /// For scattered cells, of which each axis lists all. It moves their longitudes, and returns their numbers.
  [[nodiscard]] std::vector<Index> filter(std::vector<StoredAxis>& axes, bool in_degrees) const;
};

/// The cell centres along each of its axes.
std::vector<StoredAxis> axes_of(const Grid& grid);

double mean_step(const std::vector<double>& axis);

/// The longitude that is the same meridian and lies in the turn that begins at `start`.
double turned(double longitude, double start);

}  // namespace brink::io
