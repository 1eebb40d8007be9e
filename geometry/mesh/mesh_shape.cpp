#include "geometry/mesh/mesh_shape.hpp"

#include <utility>

#include "geometry/mesh/bodies.hpp"
#include "geometry/mesh/facet_planes.hpp"
#include "geometry/mesh/patch_winding.hpp"
#include "platform/require.hpp"

namespace brink::geometry {
namespace {

class MeshShape final : public Shape {
 public:
  explicit MeshShape(FacetTree tree)
      : tree_(std::move(tree)), patches_(tree_), lift_(1e-12 * length(bounds().upper - bounds().lower)) {}

  [[nodiscard]] std::span<const Facet> facets() const { return tree_.facets(); }

  [[nodiscard]] Bounds bounds() const override { return tree_.nodes()[0].bounds; }

  [[nodiscard]] bool contains(const Point& point, double margin) const override {
    const Bounds near = around(point, margin);
    if (!overlap(bounds(), near)) return false;
    // The lift puts a point that is level with a missing floor inside.
    const Point lifted = point + along_axis(2, std::max(margin, lift_));
    return is_in_a_body(lifted) ||
           tree_.any_touches(near, [](const Facet& facet) { return !facet.is_lid; }) ||
           patches_.at(lifted) > 0.5;
  }

  [[nodiscard]] Cover cover(const Bounds& box) const override {
    if (!overlap(bounds(), box)) return Cover::none;
    if (tree_.any_touches(widened(box, lift_),
                          [](const Facet& facet) { return !facet.is_lid || facet.body_sign != 0; }))
      return Cover::part;
    if (is_in_a_body(middle(box))) return Cover::all;
    if (!patches_.has_patches()) return Cover::none;
    // Away from the patches their winding number is smooth, but not constant.
    const double central = patches_.at(middle(box));
    if (std::abs(central - 0.5) < 0.2) return Cover::part;
    for (const int n : {0, 3, 5, 6}) {
      if (std::abs(patches_.at(corner(box, n)) - central) > 0.1) return Cover::part;
    }
    return central > 0.5 ? Cover::all : Cover::none;
  }

  [[nodiscard]] std::optional<Crossing> first_crossing(const Point& from, const Point& to,
                                                       const Resolution& resolution) const override {
    // With this slack, no segment slips between two triangles.
    const double slack = 5e-7 * resolution.spacing;
    const Point step = to - from;
    Bounds reach = around(from, slack);
    include(reach, around(to, slack));
    std::optional<Crossing> first;
    const auto enters = [&](std::int32_t n) { return overlap(tree_.nodes()[n].bounds, reach); };
    tree_.walk(enters, [&](const Facet& facet) {
      if (facet.is_lid || !overlap(bounds_of(facet.corners), reach)) return false;
      const auto crossing = piercing(facet.corners, from, step, slack);
      if (!crossing || crossing->share < 0 || crossing->share > 1) return false;
      if (!first || comes_before(*crossing, *first, step)) first = crossing;
      return false;
    });
    return first;
  }

  void add_planes(const Bounds& box, const Resolution& resolution,
                  std::vector<Plane>& planes) const override {
    add_facet_planes(tree_, box, resolution, planes);
  }

 private:
  /// At an edge, the triangle that faces the segment more squarely counts.
  static bool comes_before(const Crossing& a, const Crossing& b, const Point& step) {
    if (std::abs(a.share - b.share) > 1e-9) return a.share < b.share;
    return std::abs(dot(unit(a.normal), step)) > std::abs(dot(unit(b.normal), step));
  }

  /// The winding number of closed bodies is whole, so one ray finds it exactly.
  [[nodiscard]] bool is_in_a_body(const Point& point) const {
    int winding = 0;
    tree_.look_up_from(point, [&](const Facet&, int step) { winding += step; });
    return winding > 0;
  }

  FacetTree tree_;
  PatchWinding patches_;
  double lift_;
};

}  // namespace

void require_usable(const std::vector<Triangle>& triangles) {
  require(std::ssize(triangles) <= most_triangles, "the mesh has {} triangles, and may have {}",
          triangles.size(), most_triangles);
  for (std::size_t n = 0; n < triangles.size(); ++n) {
    for (const Point& point : triangles[n]) {
      // Beyond this, the products in the tests for crossings would overflow.
      require(length(point) < 1e30, "triangle {} has a coordinate that is not finite, or is beyond 1e30",
              n + 1);
    }
  }
  require(std::ranges::any_of(triangles,
                              [](const Triangle& triangle) { return vector_area(triangle) != Point{}; }),
          "the mesh has no triangle with an area");
}

std::shared_ptr<const Shape> closed_mesh_shape(std::vector<Triangle> triangles,
                                               std::span<const Triangle> sheets) {
  require_usable(triangles);
  std::vector<Facet> facets;
  facets.reserve(triangles.size() + sheets.size());
  for (const Triangle& sheet : sheets) facets.push_back({.corners = sheet});
  for (const Triangle& triangle : std::exchange(triangles, {}))
    facets.push_back({.corners = triangle, .body_sign = 1});
  return std::make_shared<MeshShape>(FacetTree(std::move(facets)));
}

std::span<const Facet> facets_of(const Shape& mesh) {
  return dynamic_cast<const MeshShape&>(mesh).facets();
}

}  // namespace brink::geometry

namespace brink {

std::shared_ptr<const Shape> mesh_shape(std::vector<Triangle> triangles) {
  geometry::require_usable(triangles);
  return std::make_shared<geometry::MeshShape>(
      geometry::tree_of_bodies(geometry::pieces_of(std::move(triangles))));
}

}  // namespace brink
