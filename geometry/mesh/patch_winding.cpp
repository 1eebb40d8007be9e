#include "geometry/mesh/patch_winding.hpp"

#include <numbers>

namespace brink::geometry {

PatchWinding::PatchWinding(const FacetTree& tree) : tree_(tree) {
  if (std::ranges::none_of(tree.facets(), &Facet::is_patch)) return;
  dipoles_.resize(tree.nodes().size());
  for (Index n = std::ssize(dipoles_) - 1; n >= 0; --n) {
    const FacetTree::Node& node = tree.nodes()[n];
    Dipole& sum = dipoles_[n];
    const auto add = [&](const Dipole& part) {
      if (part.area == 0) return;
      sum.area += part.area;
      sum.centre = between(sum.centre, part.centre, part.area / sum.area);
      sum.moment = sum.moment + part.moment;
    };
    if (node.count == 0) {
      add(dipoles_[n + 1]);
      add(dipoles_[node.first]);
    }
    for (const Facet& facet : tree.facets().subspan(node.count == 0 ? 0 : node.first, node.count)) {
      const Point area = vector_area(facet.corners);
      if (facet.is_patch) add({centroid(facet.corners), area, length(area)});
    }
    for (int k = 0; k < 8; ++k)
      sum.radius = std::max(sum.radius, length(corner(node.bounds, k) - sum.centre));
  }
}

double PatchWinding::sum_at(const Point& point, double radii_to_be_distant) const {
  double angle = 0;
  const auto enters = [&](std::int32_t n) {
    const Dipole& dipole = dipoles_[n];
    if (dipole.area == 0) return false;
    const Point way = dipole.centre - point;
    const double distance = length(way);
    if (distance <= radii_to_be_distant * dipole.radius) return true;
    angle += dot(dipole.moment, way) / (distance * distance * distance);
    return false;
  };
  tree_.walk(enters, [&](const Facet& facet) {
    if (facet.is_patch) angle += solid_angle(facet.corners, point);
    return false;
  });
  return std::abs(angle) / (4 * std::numbers::pi);
}

double PatchWinding::at(const Point& point) const {
  if (!has_patches()) return 0;
  const double rough = sum_at(point, 1.6);
  return std::abs(rough - 0.5) > 0.15 ? rough : sum_at(point, 5);
}

}  // namespace brink::geometry
