#include "geometry/mesh/facet_tree.hpp"

#include <utility>

namespace brink::geometry {
namespace {

struct PlacedFacet {
  Point centre;
  std::array<float, 3> size;
  std::int32_t facet;
};

/// A cut is of little use along an axis where the facets are as long as their spread, as tall walls are.
int axis_to_cut(std::span<const PlacedFacet> placed) {
  Bounds centres = nowhere;
  Point sizes{};
  for (const PlacedFacet& one : placed) {
    include(centres, {one.centre, one.centre});
    sizes = sizes + Point{one.size[0], one.size[1], one.size[2]};
  }
  const Point spread = centres.upper - centres.lower;
  const double widest = std::ranges::max(spread);
  if (widest == 0) return 0;
  Point gains{};
  for (int axis = 0; axis < 3; ++axis)
    gains[axis] = spread[axis] / (sizes[axis] / static_cast<double>(placed.size()) + 0.05 * widest);
  return static_cast<int>(std::ranges::max_element(gains) - gains.begin());
}

/// Halves at the median, so that the depth is bounded whatever the mesh.
// NOLINTNEXTLINE(misc-no-recursion)
void add_nodes(std::span<PlacedFacet> placed, std::int32_t first, std::vector<FacetTree::Node>& nodes) {
  const std::size_t own = nodes.size();
  const auto count = static_cast<std::int32_t>(placed.size());
  nodes.push_back({.first = first, .count = count});
  if (count <= 4) return;
  const int axis = axis_to_cut(placed);
  const std::int32_t half = count / 2;
  std::ranges::nth_element(placed, placed.begin() + half, {},
                           [&](const PlacedFacet& one) { return one.centre[axis]; });
  add_nodes(placed.first(half), first, nodes);
  nodes[own] = {.first = static_cast<std::int32_t>(nodes.size())};
  add_nodes(placed.subspan(half), first + half, nodes);
}

}  // namespace

FacetTree::FacetTree(std::vector<Facet> facets) {
  std::vector<PlacedFacet> placed(facets.size());
  for (std::int32_t n = 0; std::cmp_less(n, facets.size()); ++n) {
    const Bounds box = bounds_of(facets[n].corners);
    placed[n] = {.centre = middle(box), .facet = n};
    for (int axis = 0; axis < 3; ++axis)
      placed[n].size[axis] = static_cast<float>(box.upper[axis] - box.lower[axis]);
  }
  add_nodes(placed, 0, nodes_);
  facets_.reserve(facets.size());
  for (const PlacedFacet& one : placed) facets_.push_back(facets[one.facet]);
  for (Index n = std::ssize(nodes_) - 1; n >= 0; --n) {
    Node& node = nodes_[n];
    if (node.count == 0) {
      node.bounds = nodes_[n + 1].bounds;
      include(node.bounds, nodes_[node.first].bounds);
    }
    for (std::int32_t k = 0; k < node.count; ++k)
      include(node.bounds, bounds_of(facets_[node.first + k].corners));
  }
}

}  // namespace brink::geometry
