#pragma once

#include <optional>

#include "solver/domain/solid_map.hpp"
#include "solver/walls/wall_stencils.hpp"

namespace brink::solver {

/// The wall that a line of cells meets beyond a cell of gas. Cells are in the layout's coordinates.
struct Wall {
  Index3 cell;
  int side;
  geometry::WallPatch patch;
};

/// Finds each ghost's image, and the cells from which that is interpolated.
class GhostBuilder {
 public:
  /// All must outlive this.
  GhostBuilder(const Problem& problem, const Subdomain& subdomain, const SolidMap& solids)
      : problem_(&problem), subdomain_(&subdomain), solids_(&solids) {}

  struct Built {
    Ghost ghost;
    bool is_exposed = false;
  };

  /// For the cell that lies `depth` cells beyond the wall's cell of gas.
  [[nodiscard]] Built in_true_surface(const Wall& wall, int depth) const;
  /// Beyond a wall that follows the grid, as the mirror image of a cell.
  [[nodiscard]] Built of_cell(const Wall& wall, int depth, const Index3& donor) const;

 private:
  struct Donor {
    Index3 cell;
    double weight;
  };

  /// The image is given in cells from the wall's cell.
  [[nodiscard]] std::vector<Donor> donors_at(const Wall& wall, int depth, Point image) const;
  [[nodiscard]] bool is_gas(const Index3& cell) const;
  [[nodiscard]] bool is_connected(const Index3& from, const Index3& to) const;
  [[nodiscard]] Index stored_place(Index3 cell) const;
  [[nodiscard]] Built from_donors(const Wall& wall, int depth, const std::vector<Donor>& donors,
                                  const Point& normal) const;

  const Problem* problem_;
  const Subdomain* subdomain_;
  const SolidMap* solids_;
};

}  // namespace brink::solver
