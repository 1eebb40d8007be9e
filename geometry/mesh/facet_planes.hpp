#pragma once

#include "geometry/mesh/facet_tree.hpp"

namespace brink::geometry {

/// Shape::add_planes for a mesh: the facets that touch the box, and the rims of its sheets.
void add_facet_planes(const FacetTree& tree, const Bounds& box, const Resolution& resolution,
                      std::vector<Plane>& planes);

}  // namespace brink::geometry
