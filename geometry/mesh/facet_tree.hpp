// A bounding volume hierarchy over a mesh's triangles.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/mesh/triangle.hpp"

namespace brink::geometry {

struct Facet {
  Triangle corners{};
  std::int32_t piece = 0;     ///< the connected piece of the mesh that it belongs to
  std::int8_t body_sign = 0;  ///< 1 if it faces out of a closed body, -1 if into one, and 0 if it bounds none
  bool is_lid = false;        ///< it closes a hole, and is no surface of its own
  bool is_two_faced = false;  ///< the mesh gave it facing both ways
  bool is_patch = false;      ///< with others that it nearly touches, it may enclose something
};

class FacetTree {
 public:
  /// An inner node's first child follows it.
  struct Node {
    Bounds bounds = nowhere;
    std::int32_t first = 0;  ///< a leaf's first facet, or an inner node's second child
    std::int32_t count = 0;  ///< 0 for an inner node
  };

  explicit FacetTree(std::vector<Facet> facets);

  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  [[nodiscard]] std::span<const Facet> facets() const { return facets_; }
  /// Their corners must stay where they are.
  [[nodiscard]] std::span<Facet> facets() { return facets_; }

  /// Offers `is_last` the facets of the nodes that `enters` accepts, and says whether it ended the walk.
  template <class Enters, class IsLast>
  bool walk(const Enters& enters, const IsLast& is_last) const {  // NOLINT(modernize-use-nodiscard)
    std::array<std::int32_t, 32> waiting{};
    for (int depth = 1; depth > 0;) {
      const std::int32_t n = waiting[--depth];
      if (!enters(n)) continue;
      const Node& node = nodes_[n];
      if (node.count == 0) {
        waiting[depth++] = node.first;
        waiting[depth++] = n + 1;
      }
      for (std::int32_t k = 0; k < node.count; ++k) {
        if (is_last(facets_[node.first + k])) return true;
      }
    }
    return false;
  }

  template <class Counts>
  [[nodiscard]] bool any_touches(const Bounds& box, const Counts& counts) const {
    return walk([&](std::int32_t n) { return overlap(nodes_[n].bounds, box); },
                [&](const Facet& facet) { return counts(facet) && touches(facet.corners, box); });
  }

  /// Visits each facet of a body that lies above the point, with 1 if the way up leaves the body there and -1
  /// if it enters.
  template <class Visit>
  void look_up_from(const Point& point, const Visit& visit) const {
    // The odd slant keeps the ray off the edges of triangles, which often line up with the grid.
    constexpr Point up{1.2345678912e-3, 0.7182818284e-3, 1};
    const auto enters = [&](std::int32_t n) {
      const Bounds& box = nodes_[n].bounds;
      const double low = std::max(0.0, box.lower[2] - point[2]);
      const double high = box.upper[2] - point[2];
      return high >= 0 && overlap(box, {{point[0] + low * up[0], point[1] + low * up[1], -endless},
                                        {point[0] + high * up[0], point[1] + high * up[1], endless}});
    };
    walk(enters, [&](const Facet& facet) {
      const auto crossing = facet.body_sign != 0 ? piercing(facet.corners, point, up, 0) : std::nullopt;
      if (crossing && crossing->share > 0)
        visit(facet, dot(crossing->normal, up) * facet.body_sign > 0 ? 1 : -1);
      return false;
    });
  }

 private:
  std::vector<Facet> facets_;
  std::vector<Node> nodes_;
};

}  // namespace brink::geometry
