#pragma once

#include <string>
#include <vector>

#include "solver/domain/places.hpp"

namespace brink::solver {

/// The room that a burst has to spread in a sphere. All ranks find the same.
struct Surroundings {
  Point centre{};                     ///< It is moved onto any wall that lies within a cell of the burst.
  Index3 home{};                      ///< the cell of gas that is nearest to it
  Block side;                         ///< the grid's cells on the burst's side of such walls
  int mirrors = 0;                    ///< how many they are
  std::array<bool, 3> is_mirrored{};  ///< along each axis
  double clearance = 0;  ///< to the nearest thing that disturbs the front, or where it spans enough cells
  std::string obstacle;  ///< that thing, if there is one
  GasState gas;          ///< at the centre, before the burst
  double reference_p = 0;
  double burning_share = 0;             ///< of its mass
  std::shared_ptr<const CutCells> cut;  ///< They cover at least the clearance; null without solids.
};

/// The cells on that side of the mirrors that reach within a radius of the centre.
Block cells_within(const Grid& grid, const Surroundings& around, double radius);

/// Throws InputError for a burst inside a solid, or in a gas that is not physical.
std::vector<Surroundings> surroundings_of(const Problem& problem,
                                          const std::shared_ptr<const CutCells>& known);

}  // namespace brink::solver
