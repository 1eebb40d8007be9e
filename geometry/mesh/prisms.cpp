#include "io/mesh/footprints.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "platform/require.hpp"

namespace brink::io {
namespace {

constexpr double radians_in_degree = std::numbers::pi / 180;

/// From the Earth's centre, with x through the meridian of longitude 0.
Point on_ellipsoid(double longitude, double latitude) {
  constexpr double equatorial_radius = 6378137;
  constexpr double flattening = 1 / 298.257223563;
  constexpr double eccentricity_squared = flattening * (2 - flattening);
  const double sine = std::sin(latitude);
  const double radius = equatorial_radius / std::sqrt(1 - eccentricity_squared * sine * sine);
  return {radius * std::cos(latitude) * std::cos(longitude),
          radius * std::cos(latitude) * std::sin(longitude), radius * (1 - eccentricity_squared) * sine};
}

bool runs_anticlockwise(const Ring& ring) {
  double area = 0;
  for (std::size_t n = 2; n < ring.size(); ++n) {
    area += (ring[n - 1][0] - ring[0][0]) * (ring[n][1] - ring[0][1]) -
            (ring[n - 1][1] - ring[0][1]) * (ring[n][0] - ring[0][0]);
  }
  return area > 0;
}

void add_quadrilateral(const std::array<Point, 4>& corners, std::vector<Triangle>& triangles) {
  const auto& [a, b, c, d] = corners;
  if (a != b) triangles.push_back({a, b, c});
  if (c != d) triangles.push_back({a, c, d});
  require(std::ssize(triangles) <= most_triangles,
          "the footprints need over {} triangles; cut the map to the site", most_triangles);
}

struct RisingEdge {
  MapPoint south;
  MapPoint north;

  [[nodiscard]] double x_at(double y) const {
    return std::lerp(south[0], north[0], (y - south[1]) / (north[1] - south[1]));
  }
};

/// Between the latitudes of two successive corners, the polygon is a row of trapezia, holes or none.
void add_roof_and_floor(std::vector<RisingEdge> edges, double base, double top,
                        std::vector<Triangle>& triangles) {
  std::vector<double> levels;
  for (const RisingEdge& edge : edges) levels.insert(levels.end(), {edge.south[1], edge.north[1]});
  std::ranges::sort(levels);
  levels.erase(std::ranges::unique(levels).begin(), levels.end());
  std::ranges::sort(edges, std::greater{}, [](const RisingEdge& edge) { return edge.south[1]; });
  std::vector<RisingEdge> open;
  for (std::size_t level = 1; level < levels.size(); ++level) {
    const double south = levels[level - 1];
    const double north = levels[level];
    std::erase_if(open, [&](const RisingEdge& edge) { return edge.north[1] <= south; });
    for (; !edges.empty() && edges.back().south[1] <= south; edges.pop_back()) open.push_back(edges.back());
    std::ranges::sort(open, {}, [&](const RisingEdge& edge) { return edge.x_at(south) + edge.x_at(north); });
    for (std::size_t n = 1; n < open.size(); n += 2) {
      const auto at = [&](std::size_t edge, double y, double z) { return Point{open[edge].x_at(y), y, z}; };
      add_quadrilateral({at(n - 1, south, top), at(n, south, top), at(n, north, top), at(n - 1, north, top)},
                        triangles);
      add_quadrilateral(
          {at(n, south, base), at(n - 1, south, base), at(n - 1, north, base), at(n, north, base)},
          triangles);
    }
  }
}

}  // namespace

std::array<MapPoint, 2> extent_of(const std::vector<Footprint>& polygons) {
  constexpr double far = std::numeric_limits<double>::infinity();
  std::array<MapPoint, 2> extent{{{far, far}, {-far, -far}}};
  for (const Footprint& polygon : polygons) {
    for (const MapPoint& place : polygon.rings.front()) {
      for (int axis = 0; axis < 2; ++axis) {
        extent[0][axis] = std::min(extent[0][axis], place[axis]);
        extent[1][axis] = std::max(extent[1][axis], place[axis]);
      }
    }
  }
  return extent;
}

MapPoint in_tangent_plane(const MapPoint& place, const MapPoint& origin) {
  const double latitude = origin[1] * radians_in_degree;
  const Point centre = on_ellipsoid(0, latitude);
  const Point point = on_ellipsoid((place[0] - origin[0]) * radians_in_degree, place[1] * radians_in_degree);
  return {point[1],
          std::cos(latitude) * (point[2] - centre[2]) - std::sin(latitude) * (point[0] - centre[0])};
}

void extrude(const Footprint& polygon, double base, std::vector<Triangle>& triangles) {
  const double top = polygon.height;
  std::vector<RisingEdge> edges;
  for (const Ring& ring : polygon.rings) {
    const bool is_outline = &ring == &polygon.rings.front();
    const bool is_reversed = runs_anticlockwise(ring) != is_outline;
    for (std::size_t n = 0; n < ring.size(); ++n) {
      MapPoint a = ring[n];
      MapPoint b = ring[(n + 1) % ring.size()];
      if (is_reversed) std::swap(a, b);
      add_quadrilateral({{{a[0], a[1], base}, {b[0], b[1], base}, {b[0], b[1], top}, {a[0], a[1], top}}},
                        triangles);
      if (a[1] != b[1]) edges.push_back(a[1] < b[1] ? RisingEdge{a, b} : RisingEdge{b, a});
    }
  }
  add_roof_and_floor(std::move(edges), base, top, triangles);
}

}  // namespace brink::io
