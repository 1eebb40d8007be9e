// What each piece of a mesh is: a body, a cavity in one, a patch of one with cracks, or a sheet.
#pragma once

#include "geometry/mesh/pieces.hpp"

namespace brink::geometry {

/// Closes the bodies with lids, and gives every facet its role.
FacetTree tree_of_bodies(Pieces pieces);

}  // namespace brink::geometry
