// The stencils of the faces near walls. Beyond a wall that follows the grid, a stencil mirrors its own side's
// gas, so nothing but pressure passes. Beyond any other wall it takes ghosts, which mirror the gas in the
// true surface.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "brink/solver.hpp"

namespace brink::solver {

class SolidMap;
struct Subdomain;

using ShortPoint = std::array<float, 3>;

/// A state beyond a wall, made from the gas at an image point on the wall's normal.
struct Ghost {
  static constexpr int most_donors = 8;

  Index place = 0;  ///< of the cell of gas at the wall, from which the others count
  std::array<int, 3> cell{};
  std::array<int, most_donors> donors{};
  std::array<float, most_donors> weights{};  ///< Those that are 0 come last.
  std::array<float, most_donors> falls{};    ///< gravity times the way from each donor to the ghost
  ShortPoint normal{};
  float reflection = 1;              ///< the ghost's depth in the wall over the image's height above it
  std::array<ShortPoint, 3> bend{};  ///< from the image's velocity to what the wall's curvature adds to it
  int partner = 0;  ///< a neighbour of the first donor along gravity, which shows the stratification
};

/// A face with gas beside it, whose stencil reaches a solid cell.
struct WallFace {
  static constexpr int widest = 10;
  /// An entry below this is a number of cells from the lower one. From here on, it counts the ghosts.
  static constexpr int first_ghost = 16;

  Index lower = 0;  ///< the place below the face
  std::array<int, 3> gas_cell{};
  std::array<int, widest> entries{};
  std::uint16_t reversed = 0;  ///< a bit for each entry whose normal velocity changes its sign
  std::int8_t axis = 0;
  std::int8_t solid_side = 0;  ///< −1 or 1 if the face is itself a wall
  bool is_sealed = false;      ///< whether it is, and follows the grid
  ShortPoint normal{};         ///< if it is a wall, in the face's frame
};

struct WallStencils {
  std::vector<Ghost> ghosts;
  std::vector<WallFace> faces;
  /// The cells whose ghosts take gas from another block, or from across a periodic side.
  std::vector<Index3> exposed;
};

/// A stencil depends only on the face's place in the whole grid.
WallStencils wall_stencils_of(const Problem& problem, const Subdomain& subdomain, const SolidMap& solids);

}  // namespace brink::solver
