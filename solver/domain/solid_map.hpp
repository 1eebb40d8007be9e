#pragma once

#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include "geometry/solid_cells.hpp"
#include "solver/parallel/decomposition.hpp"

namespace brink::solver {

using geometry::Owner;

/// A wall that bears the gas's weight must not simply mirror it, so it is treated like a solid's.
bool bears_weight(const Problem& problem, int side);

/// The cell that holds a point, or the nearest within the grid.
Index3 cell_holding(const Grid& grid, const Point& point);

/// The nearest cell of gas that can be seen from a point. Throws InputError about `what`, such as "a probe",
/// if the point is inside a solid or has no such cell within two of its own.
Index3 gas_cell_for(const Problem& problem, const Point& point, std::string_view what);

/// What holds each of a block's cells, and those of its halo. Cells are in the layout's coordinates.
class SolidMap {
 public:
  /// The owner of the cells beyond a wall that bears weight.
  static constexpr Owner side_wall = std::numeric_limits<Owner>::max();

  /// Both must outlive this.
  SolidMap(const Problem& problem, const Subdomain& subdomain);

  [[nodiscard]] bool empty() const { return owners_.empty(); }
  /// Laid out like a variable.
  [[nodiscard]] const std::vector<Owner>& owners() const { return owners_; }
  [[nodiscard]] Owner owner(const Index3& cell) const {
    return empty() ? 0 : owners_[subdomain_->layout.place(cell)];
  }
  [[nodiscard]] bool is_solid(const Index3& cell) const { return owner(cell) != 0; }
  /// In the grid's coordinates, across any periodic side. It is empty beyond any other side.
  [[nodiscard]] std::optional<Index3> grid_cell(const Index3& cell) const;

  /// The field lies within the block.
  void fill_solid_cells(Field& field, double value) const;
  /// How many of the block's cells each solid holds.
  [[nodiscard]] std::vector<double> counts() const;

 private:
  void rasterise();
  void continue_beyond(int side);

  const Problem* problem_;
  const Subdomain* subdomain_;
  std::vector<Owner> owners_;
};

}  // namespace brink::solver
