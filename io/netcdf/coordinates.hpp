// A field's coordinates, by the CF conventions.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/coordinate_names.hpp"
#include "io/netcdf/slab.hpp"

namespace brink::io::netcdf {

struct Coordinate {
  std::string name;
  const Variable* variable = nullptr;  ///< null for an axis that just counts from 0
  std::vector<int> along;              ///< its dimensions, by their places among the field's
  std::string units;
  Direction direction = Direction::unknown;
  double to_degrees = 1;
  const Variable* bounds = nullptr;  ///< the two ends of each entry's cell, if the file has them

  /// Empty if the variable has a dimension that the field lacks.
  static std::optional<Coordinate> of(const Variable& variable, const Variable& field);

  [[nodiscard]] bool has_labels() const { return variable != nullptr && !variable->is_numeric(); }
  /// Whether it tells runs or kinds apart, as an ensemble's `member` does, and so is no place.
  [[nodiscard]] bool is_category() const;
  /// At each of the slab's cells. Labels count from 0.
  [[nodiscard]] std::vector<double> at(const Slab& slab) const;
};

struct Coordinates {
  const Variable* field;
  std::vector<Coordinate> own;        ///< one for each dimension
  std::vector<Coordinate> auxiliary;  ///< those that the attribute `coordinates` names
  Words unmatched;                    ///< those of them that are horizontal, but lie along other dimensions

  Coordinates(const File& file, const Variable& variable);

  /// Null if there is none of that name.
  [[nodiscard]] const Coordinate* find(const std::string& name) const;
  /// All its values, with its last dimension varying fastest.
  [[nodiscard]] std::vector<double> entries(const Coordinate& coordinate) const;
  /// "time (2 entries, 0 to 6)"
  [[nodiscard]] std::string describe(const Coordinate& coordinate) const;
};

/// By its attributes, or else by its name.
Direction direction_of(const Variable& variable);

}  // namespace brink::io::netcdf
