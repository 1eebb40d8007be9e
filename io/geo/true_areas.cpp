#include "io/geo/true_areas.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "io/geo/gdal.hpp"
#include "platform/device/portable.hpp"

namespace brink::io {
namespace {

/// The cells' corners on the system's ellipsoid, in metres from its centre.
std::vector<Point> corners_in_space(const ReferenceSystem& system, const Grid& grid) {
  std::vector<MapPoint> places;
  for (Index j = 0; j <= grid.cells[1]; ++j) {
    for (Index i = 0; i <= grid.cells[0]; ++i) {
      places.push_back({grid.lower[0] + static_cast<double>(i) * grid.spacing(0),
                        grid.lower[1] + static_cast<double>(j) * grid.spacing(1)});
    }
  }
  const double a = gdal().semi_major_axis(system.handle(), nullptr);
  const double b = gdal().semi_minor_axis(system.handle(), nullptr);
  std::vector<Point> corners;
  for (const MapPoint& degrees : system.in_degrees(std::move(places))) {
    const double longitude = degrees[0] * std::numbers::pi / 180;
    const double latitude = degrees[1] * std::numbers::pi / 180;
    const double length = std::hypot(a * std::cos(latitude), b * std::sin(latitude));
    const double from_axis = a * a * std::cos(latitude) / length;
    corners.push_back({from_axis * std::cos(longitude), from_axis * std::sin(longitude),
                       b * b * std::sin(latitude) / length});
  }
  return corners;
}

/// Half the vector product of its diagonals.
double area_of_quadrilateral(const Point& a, const Point& b, const Point& c, const Point& d) {
  const auto product = [&](int i, int j) {
    return (c[i] - a[i]) * (d[j] - b[j]) - (c[j] - a[j]) * (d[i] - b[i]);
  };
  return std::sqrt(square(product(1, 2)) + square(product(2, 0)) + square(product(0, 1))) / 2;
}

std::vector<double> ratios_on(const ReferenceSystem& system, const Grid& grid) {
  const std::vector<Point> corners = corners_in_space(system, grid);
  const double on_map = grid.spacing(0) * grid.spacing(1) * square(system.metres_per_unit());
  const Index row = grid.cells[0] + 1;
  std::vector<double> ratios;
  for (Index j = 0; j < grid.cells[1]; ++j) {
    for (Index n = j * row; n < j * row + grid.cells[0]; ++n) {
      const double area =
          area_of_quadrilateral(corners[n], corners[n + 1], corners[n + row + 1], corners[n + row]);
      ratios.push_back(std::isfinite(area) ? area / on_map : 1);  // a corner may lie off the globe
    }
  }
  return ratios;
}

}  // namespace

std::vector<double> true_area_ratios(const std::string& wkt, const Grid& grid) {
  if (wkt.empty() || grid.dimensions < 2) return {};
  const GdalScope quiet;
  const ReferenceSystem system(wkt);
  if (!system.is_projected()) return {};
  Grid coarse = grid;
  coarse.cells = {64, 64, 1};
  if (std::ranges::all_of(ratios_on(system, coarse), [](double ratio) { return std::abs(ratio - 1) < 0.01; }))
    return {};
  return ratios_on(system, grid);
}

}  // namespace brink::io
