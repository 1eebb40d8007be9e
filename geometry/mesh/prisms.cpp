#include "geometry/mesh/prisms.hpp"

#include <tuple>
#include <utility>

#include "geometry/mesh/mesh_shape.hpp"

namespace brink::geometry {
namespace {

void add_quadrilateral(const std::array<Point, 4>& corners, std::vector<Triangle>& triangles) {
  const auto& [a, b, c, d] = corners;
  if (a != b && b != c) triangles.push_back({a, b, c});
  if (c != d && d != a) triangles.push_back({a, c, d});
}

using EndHeights = std::array<double, 2>;

/// It faces to the right of the way from a to b where `top` is the higher, and to the left elsewhere.
void add_wall(const MapPoint& a, const MapPoint& b, const EndHeights& foot, const EndHeights& top,
              std::vector<Triangle>& triangles) {
  const std::array<Point, 4> corners{
      {{a[0], a[1], foot[0]}, {b[0], b[1], foot[1]}, {b[0], b[1], top[1]}, {a[0], a[1], top[0]}}};
  const EndHeights rises{top[0] - foot[0], top[1] - foot[1]};
  if (rises[0] * rises[1] >= 0) {
    add_quadrilateral(corners, triangles);
    return;
  }
  const Point crossing = between(corners[0], corners[1], rises[0] / (rises[0] - rises[1]));
  triangles.push_back({corners[0], crossing, corners[3]});
  triangles.push_back({crossing, corners[1], corners[2]});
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

/// Of a triangle that faces up, as seen from above.
struct PlanEdge {
  MapPoint from;
  MapPoint to;  ///< the later of the two
  EndHeights heights;
  bool has_body_on_left;

  static PlanEdge of(const Point& a, const Point& b) {
    const bool is_forward = std::pair(a[0], a[1]) < std::pair(b[0], b[1]);
    const auto [from, to] = is_forward ? std::pair(a, b) : std::pair(b, a);
    return {{from[0], from[1]}, {to[0], to[1]}, {from[2], to[2]}, is_forward};
  }
};

/// Each triangle tops a prism. Where two prisms meet, their walls cancel but for the step between their tops.
void add_terrain_walls(std::vector<PlanEdge> edges, double bottom, std::vector<Triangle>& triangles) {
  std::ranges::sort(edges, {},
                    [](const PlanEdge& edge) { return std::tie(edge.from, edge.to, edge.heights); });
  std::array<std::vector<EndHeights>, 2> sides;
  for (auto first = edges.begin(), next = first; first != edges.end(); first = next) {
    for (; next != edges.end() && next->from == first->from && next->to == first->to; ++next)
      sides[next->has_body_on_left ? 1 : 0].push_back(next->heights);
    const std::size_t count = std::max(sides[0].size(), sides[1].size());
    for (auto& side : sides) side.insert(side.begin(), count - side.size(), {bottom, bottom});
    for (std::size_t n = 0; n < count; ++n)
      add_wall(first->from, first->to, sides[0][n], sides[1][n], triangles);
    for (auto& side : sides) side.clear();
  }
}

std::optional<double> first_surface(const Shape& shape, const MapPoint& place, bool is_from_above) {
  const Bounds bounds = shape.bounds();
  const double size = length(bounds.upper - bounds.lower);
  Point from{place[0], place[1], bounds.lower[2] - 1e-3 * size};
  Point to{place[0], place[1], bounds.upper[2] + 1e-3 * size};
  if (is_from_above) std::swap(from, to);
  const std::optional<Crossing> crossing = shape.first_crossing(from, to, {.spacing = 1e-3 * size});
  return crossing ? std::optional(between(from, to, crossing->share)[2]) : std::nullopt;
}

}  // namespace

void add_prism(const Polygon& polygon, double base, double top, std::vector<Triangle>& triangles) {
  std::vector<RisingEdge> edges;
  for (const Ring& ring : polygon) {
    const bool is_reversed = (signed_area(ring) > 0) != (&ring == &polygon.front());
    for (std::size_t n = 0; n < ring.size(); ++n) {
      MapPoint a = ring[n];
      MapPoint b = ring[(n + 1) % ring.size()];
      if (is_reversed) std::swap(a, b);
      add_wall(a, b, {base, base}, {top, top}, triangles);
      if (a[1] != b[1]) edges.push_back(a[1] < b[1] ? RisingEdge{a, b} : RisingEdge{b, a});
    }
  }
  add_roof_and_floor(std::move(edges), base, top, triangles);
}

std::shared_ptr<const Shape> terrain_shape(std::vector<Triangle> surface, double bottom) {
  require_usable(surface);
  const auto upright =
      std::ranges::partition(surface, [](const Triangle& one) { return vector_area(one)[2] != 0; });
  const std::vector<Triangle> fences(upright.begin(), upright.end());
  surface.erase(upright.begin(), upright.end());
  std::vector<PlanEdge> edges;
  edges.reserve(3 * surface.size());
  for (Triangle& triangle : surface) {
    if (vector_area(triangle)[2] < 0) std::swap(triangle[1], triangle[2]);
    for (int n = 0; n < 3; ++n) edges.push_back(PlanEdge::of(triangle[n], triangle[(n + 1) % 3]));
  }
  add_terrain_walls(std::move(edges), bottom, surface);
  // It needs no floor, because a mesh looks upwards to tell what is inside.
  return closed_mesh_shape(std::move(surface), fences);
}

std::optional<double> highest_surface(const Shape& shape, const MapPoint& place) {
  return first_surface(shape, place, true);
}

std::optional<double> lowest_surface(const Shape& shape, const MapPoint& place) {
  return first_surface(shape, place, false);
}

}  // namespace brink::geometry
