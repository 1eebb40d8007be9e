// How a heap of triangles hangs together.
#pragma once

#include <vector>

#include "geometry/mesh/facet_tree.hpp"

namespace brink::geometry {

/// The edge of a hole or of a sheet, in the direction that its triangles give it.
using Rim = std::vector<Point>;

struct Pieces {
  /// Without repeats. Those of a piece follow one another, and face the way that most of its area did.
  std::vector<Facet> facets;
  std::vector<std::vector<Rim>> rims;  ///< for each piece
};

/// Two triangles are of one piece if they, and no others, share an edge to the bit.
Pieces pieces_of(std::vector<Triangle> triangles);

}  // namespace brink::geometry
