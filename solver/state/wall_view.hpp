// What a stage knows of walls. It computes every face and cell as if there were none, and then replaces the
// fluxes of the listed faces and the rates of the cut cells. A solid cell holds NaN in every copy of the
// state, so it needs no mask.
#pragma once

#include "solver/state/bricks.hpp"
#include "solver/state/place_set.hpp"

namespace brink::solver {

/// What a cell is. The lower six bits are its sides that are mostly wall.
struct CellKind {
  static constexpr std::uint8_t cut = 1 << 6;
  static constexpr std::uint8_t solid = 1 << 7;

  std::uint8_t bits = 0;

  [[nodiscard]] BRINK_PORTABLE bool is_walled(int side) const { return (bits >> side & 1) != 0; }
  /// Whether its rate is found from its own openings and walls.
  [[nodiscard]] BRINK_PORTABLE bool is_cut() const { return (bits & cut) != 0; }
  [[nodiscard]] BRINK_PORTABLE bool is_solid() const { return (bits & solid) != 0; }
};

struct WallView {
  /// The bits of a brick's mark.
  static constexpr std::uint8_t has_faces = 1;
  static constexpr std::uint8_t has_cut_cells = 2;

  const CellKind* kinds = nullptr;  ///< of each place; null without walls
  BrickMarks bricks;
  /// The faces of the cells that are not cut. The cut cells' other faces are numbered after them.
  Listed fluxes;
  Listed rates;                     ///< of the cut cells
  const double* volumes = nullptr;  ///< of those, as multiples of Grid::cell_volume()

  [[nodiscard]] BRINK_PORTABLE bool any() const { return kinds != nullptr; }
  [[nodiscard]] BRINK_PORTABLE CellKind kind(Index place) const { return any() ? kinds[place] : CellKind{}; }
  [[nodiscard]] BRINK_PORTABLE bool is_solid(Index place) const { return kind(place).is_solid(); }
  /// The volume of a cell's gas, given that of the whole cell.
  [[nodiscard]] BRINK_PORTABLE double volume(Index place, double whole) const {
    return kind(place).is_cut() ? volumes[rates.places.number_of(place)] : whole;
  }
};

}  // namespace brink::solver
