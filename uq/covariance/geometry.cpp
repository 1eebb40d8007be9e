#include "uq/covariance/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "platform/device/portable.hpp"

namespace brink::uq {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

double midrange(const std::vector<double>& values) {
  const auto [lowest, highest] = std::ranges::minmax(values);
  return std::midpoint(lowest, highest);
}

double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

struct Gap {
  double middle = 0;
  double width = 0;
};

/// The widest arc without any of the longitudes.
Gap widest_gap(std::vector<double> longitudes) {
  for (double& longitude : longitudes) longitude = std::remainder(longitude, 360);
  std::ranges::sort(longitudes);
  longitudes.push_back(longitudes.front() + 360);
  Gap gap;
  for (std::size_t i = 1; i < longitudes.size(); ++i) {
    const double width = longitudes[i] - longitudes[i - 1];
    if (width > gap.width) gap = {.middle = longitudes[i] - width / 2, .width = width};
  }
  return gap;
}

}  // namespace

std::vector<double> extents_of(const Table& points) {
  std::vector<double> extents;
  for (Index d = 0; d < points.columns(); ++d) {
    const auto [lowest, highest] = std::ranges::minmax(points.column(d));
    extents.push_back(highest - lowest);
  }
  return extents;
}

double diameter_of(const Table& points) {
  const std::vector<double> extents = extents_of(points);
  const double diagonal = std::sqrt(dot(extents, extents));
  return diagonal > 0 ? diagonal : 1;
}

Geometry::Geometry(const Table& locations, Coordinates coordinates, Trend trend, Index covariates)
    : coordinates_(coordinates), axes_(locations.columns() - covariates), trend_(trend) {
  for (Index d = 0; d < axes_; ++d) centre_[d] = midrange(locations.column(d));
  if (coordinates == Coordinates::lonlat) {
    const Gap gap = widest_gap(locations.column(0));
    centre_[0] = gap.middle + 180;
    surrounds_globe_ = gap.width < 90;
  }
  observed_points_ = embed(locations);
  find_directions(trend_variables(locations), covariates);
  observed_trend_terms_ = trend_terms(locations);
}

Table Geometry::embed(const Table& points) const {
  const Index count = points.rows();
  if (coordinates_ == Coordinates::cartesian) {
    Table centred = Table::zeros({points.names.begin(), points.names.begin() + axes_}, count);
    for (Index i = 0; i < count; ++i) {
      for (Index d = 0; d < axes_; ++d) centred.at(i, d) = points.at(i, d) - centre_[d];
    }
    return centred;
  }
  Table embedded = Table::zeros({"east", "north", "up"}, count);
  const double tilt = centre_[1] * radians_per_degree;
#pragma omp parallel for
  for (Index i = 0; i < count; ++i) {
    const double longitude = std::remainder(points.at(i, 0) - centre_[0], 360) * radians_per_degree;
    const double latitude = points.at(i, 1) * radians_per_degree;
    const double outward = std::cos(latitude) * std::cos(longitude);
    embedded.at(i, 0) = earth_radius_km * std::cos(latitude) * std::sin(longitude);
    embedded.at(i, 1) = earth_radius_km * (std::sin(latitude) * std::cos(tilt) - outward * std::sin(tilt));
    embedded.at(i, 2) =
        earth_radius_km * (std::sin(latitude) * std::sin(tilt) + outward * std::cos(tilt) - 1);
  }
  return embedded;
}

/// Around the whole globe, a trend in longitude would have a seam.
Table Geometry::trend_coordinates(const Table& points) const {
  if (coordinates_ == Coordinates::cartesian || surrounds_globe_) return embed(points);
  Table degrees = points.select_columns(std::array<Index, 2>{0, 1});
  for (Index i = 0, count = points.rows(); i < count; ++i)
    degrees.at(i, 0) = std::remainder(points.at(i, 0) - centre_[0], 360);
  return degrees;
}

Table Geometry::trend_variables(const Table& points) const {
  Table places = trend_ == Trend::linear ? trend_coordinates(points) : Table{};
  if (points.columns() == axes_) return places;
  Table variables{.names = std::vector<std::string>(places.columns() + points.columns() - axes_)};
  for (Index i = 0, count = points.rows(); i < count; ++i) {
    if (trend_ == Trend::linear) std::ranges::copy(places.row(i), std::back_inserter(variables.values));
    std::ranges::copy(points.row(i).subspan(axes_), std::back_inserter(variables.values));
  }
  return variables;
}

/// Gram-Schmidt on the rows, with each axis in units of its extent: the next direction is that of the
/// farthest point from those found so far.
void Geometry::find_directions(Table coordinates, Index covariates) {
  const Index dimensions = coordinates.columns();
  const Index count = coordinates.rows();
  std::vector<double> units = extents_of(coordinates);
  const double negligible = 1e-12 * diameter_of(observed_points_);
  const Index places = dimensions - covariates;
  for (Index d = 0; d < dimensions; ++d) {
    const std::vector<double> column = coordinates.column(d);
    trend_centre_.push_back(std::reduce(column.begin(), column.end()) / static_cast<double>(count));
    units[d] = units[d] > (d < places ? negligible : 1e-12 * std::abs(trend_centre_[d])) ? 1 / units[d] : 0;
    for (Index i = 0; i < count; ++i) coordinates.at(i, d) = (column[i] - trend_centre_[d]) * units[d];
  }
  while (std::ssize(directions_) < dimensions) {
    std::vector<double> farthest(dimensions);
    for (Index i = 0; i < count; ++i) {
      if (const auto row = coordinates.row(i); dot(row, row) > dot(farthest, farthest))
        farthest.assign(row.begin(), row.end());
    }
    const double squared_length = dot(farthest, farthest);
    if (squared_length < square(1e-5)) break;
    for (Index i = 0; i < count; ++i) {
      const double along = dot(coordinates.row(i), farthest) / squared_length;
      for (Index d = 0; d < dimensions; ++d) coordinates.at(i, d) -= along * farthest[d];
    }
    for (Index d = 0; d < dimensions; ++d) farthest[d] *= units[d] / squared_length;
    directions_.push_back(farthest);
  }
  lacks_a_direction_ = std::ssize(directions_) < dimensions;
}

Table Geometry::trend_terms(const Table& points) const {
  Table coordinates = trend_variables(points);
  Table terms{.names = std::vector<std::string>(1 + directions_.size())};
  for (Index i = 0, count = points.rows(); i < count; ++i) {
    for (Index d = 0; d < std::ssize(trend_centre_); ++d) coordinates.at(i, d) -= trend_centre_[d];
    terms.values.push_back(1);
    for (const std::vector<double>& direction : directions_)
      terms.values.push_back(dot(coordinates.row(i), direction));
  }
  return terms;
}

}  // namespace brink::uq
