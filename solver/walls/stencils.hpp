#pragma once

#include "solver/domain/solid_map.hpp"
#include "solver/walls/wall_face.hpp"

namespace brink::solver {

/// An opening between two cells of gas, or a wall of one. Cells are in the layout's coordinates.
struct Passage {
  Index3 from{};
  Index3 to{};               ///< the same cell, for a wall
  Point normal{};            ///< of unit length, out of the first cell
  bool is_shortcut = false;  ///< whether the gas can also get from one to the other through the cells between

  [[nodiscard]] bool is_wall() const { return to == from; }
  /// The side of that cell which the normal is nearest to.
  [[nodiscard]] int side() const;
  [[nodiscard]] bool is_oblique() const;
};

struct Stencil {
  WallFace face;
  Falls falls;
  bool is_exposed =
      false;  ///< whether it leaves both the block and its line, where no change would be noticed
};

/// It depends only on the passage's place in the whole grid, so the ranks on both sides of it agree. `origin`
/// is one of its cells, and lies in the block.
Stencil stencil_of(const Problem& problem, const Subdomain& subdomain, const SolidMap& solids,
                   const Passage& passage, const Index3& origin);

/// An area as CutCells gives it, in the grid's units and over Grid::cell_volume().
Point per_cell_volume(const Grid& grid, Point area);

}  // namespace brink::solver
