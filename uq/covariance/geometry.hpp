#pragma once

#include <array>
#include <vector>

#include "brink/field.hpp"
#include "brink/regions.hpp"

namespace brink::uq {

/// Turns a problem's coordinates into those that its covariance and its trend see. Both are centred on the
/// observations: raw UTM offsets would cancel.
class Geometry {
 public:
  /// The last columns of the locations may be covariates. Those of all other points must then be too.
  Geometry(const Table& locations, Coordinates coordinates, Trend trend, Index covariates = 0);

  [[nodiscard]] Index axes() const { return axes_; }

  /// Cartesian points. For lonlat they are km east, north and up from the middle of the observations.
  [[nodiscard]] Table embed(const Table& points) const;

  /// A column of ones, and one for each direction in which the observations and their covariates spread.
  [[nodiscard]] Table trend_terms(const Table& points) const;
  /// The same two, for the observations.
  [[nodiscard]] const Table& observed_points() const { return observed_points_; }
  [[nodiscard]] const Table& observed_trend_terms() const { return observed_trend_terms_; }
  /// Whether the observations lie on a line or a plane, across which a linear trend is then taken as level.
  [[nodiscard]] bool lacks_a_direction() const { return lacks_a_direction_; }

 private:
  [[nodiscard]] Table trend_coordinates(const Table& points) const;
  [[nodiscard]] Table trend_variables(const Table& points) const;
  void find_directions(Table coordinates, Index covariates);

  Coordinates coordinates_;
  Index axes_;
  Trend trend_;
  Point centre_{};
  bool surrounds_globe_ = false;
  std::vector<double> trend_centre_;
  std::vector<std::vector<double>> directions_;  ///< scaled so that the observations reach 1 along each
  bool lacks_a_direction_ = false;
  Table observed_points_;
  Table observed_trend_terms_;
};

/// The extent of the points along each axis.
std::vector<double> extents_of(const Table& points);
/// The diagonal of the box around them, or 1 if they coincide.
double diameter_of(const Table& points);

}  // namespace brink::uq
