#pragma once

#include <vector>

#include "solver/domain/solid_map.hpp"
#include "solver/walls/cell_loops.hpp"

namespace brink::solver {

/// A block's cut cells, their faces, and the faces of other cells whose stencils meet a wall.
struct WallLists {
  std::vector<WallFace> faces;
  std::vector<Falls> falls;  ///< for each face, under gravity
  std::vector<CutCell> cells;
  std::vector<double> volumes;
  std::vector<FaceShare> shares;
  /// The sets of WallView.
  std::vector<PlaceSet::Word> face_words;
  std::vector<PlaceSet::Word> cell_words;
  std::vector<std::uint8_t> brick_marks;
  /// The cells whose tiles must never be skipped.
  std::vector<Index3> exposed;
};

WallLists wall_lists_of(const Problem& problem, const Subdomain& subdomain, const SolidMap& solids);

}  // namespace brink::solver
