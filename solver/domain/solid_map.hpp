#pragma once

#include <memory>
#include <vector>

#include "brink/solver/simulation.hpp"
#include "geometry/cut_cells.hpp"
#include "solver/domain/decomposition.hpp"
#include "solver/state/wall_view.hpp"

namespace brink::solver {

using geometry::CutCells;
using geometry::GasVolume;
using geometry::Owner;

/// A wall that bears the gas's weight must not simply mirror it, so it is treated like a solid's.
bool bears_weight(const Problem& problem, int side);

/// What each of a block's cells is, and those of its halo. Cells are in the layout's coordinates.
class SolidMap {
 public:
  /// Both must outlive this.
  SolidMap(const Problem& problem, const Subdomain& subdomain);

  [[nodiscard]] bool empty() const { return kinds_.empty(); }
  /// Laid out like a variable.
  [[nodiscard]] const std::vector<CellKind>& kinds() const { return kinds_; }
  [[nodiscard]] CellKind kind(const Index3& cell) const {
    return empty() ? CellKind{} : kinds_[subdomain_->layout.place(cell)];
  }
  [[nodiscard]] bool is_solid(const Index3& cell) const { return kind(cell).is_solid(); }
  /// False past a side that is not periodic.
  [[nodiscard]] bool is_in_grid(const Index3& cell) const { return cut_->has(subdomain_->in_grid(cell)); }
  /// Null unless it is cut or has a wall.
  [[nodiscard]] const GasVolume* volume(const Index3& cell) const {
    return cut_->volume(subdomain_->in_grid(cell));
  }
  /// Those of the block's own cells.
  [[nodiscard]] std::vector<const GasVolume*> volumes() const;
  /// In the grid's coordinates; null without walls.
  [[nodiscard]] const std::shared_ptr<const CutCells>& cut_cells() const { return cut_; }

  /// The field lies within the block.
  void fill_solid_cells(Field& field, double value) const;
  /// The walled sides of the block's cells of gas, one solid after another.
  [[nodiscard]] std::vector<WettedFace> wetted_faces() const;
  /// In how many of the block's cells each solid is drawn.
  [[nodiscard]] std::vector<double> counts() const;

 private:
  void mark_cut_cells();
  void close_side(int side);
  void continue_beyond(int side);

  const Problem* problem_;
  const Subdomain* subdomain_;
  std::shared_ptr<const CutCells> cut_;
  std::vector<CellKind> kinds_;
};

/// Cut cells that cover a block of the grid: those that are known already, if they do.
std::shared_ptr<const CutCells> cut_cells_over(const Problem& problem, const Block& block,
                                               const std::shared_ptr<const CutCells>& known = nullptr);

}  // namespace brink::solver
