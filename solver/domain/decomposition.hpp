#pragma once

#include <array>
#include <vector>

#include "brink/solver/problem.hpp"
#include "solver/state/layout.hpp"

namespace brink::solver {

inline constexpr int no_neighbour = -1;

/// One rank's share of the grid.
struct Subdomain {
  Block block;
  Layout layout;
  std::array<int, 6> neighbours{};  ///< the other rank beyond each side

  /// From the layout's coordinates to the grid's, and back.
  [[nodiscard]] Index3 in_grid(const Index3& cell) const {
    return {cell[0] + block.offset[0], cell[1] + block.offset[1], cell[2] + block.offset[2]};
  }
  [[nodiscard]] Index3 in_block(const Index3& cell) const {
    return {cell[0] - block.offset[0], cell[1] - block.offset[1], cell[2] - block.offset[2]};
  }
  [[nodiscard]] Index place_of(const Index3& grid_cell) const { return layout.place(in_block(grid_cell)); }
};

/// Cuts the grid into one block for each rank, with the least surface between them, and none thinner than its
/// halo. The last rank's is the largest. Throws InputError if there is no such cut.
Subdomain subdomain_of(const Problem& problem, int ranks, int rank);

/// A block's cells, split by whether their stencils reach into another rank's.
struct CoreAndRim {
  std::vector<Block> core;  ///< one or none
  std::vector<Block> rim;
};

CoreAndRim core_and_rim_of(const Subdomain& subdomain);

}  // namespace brink::solver
