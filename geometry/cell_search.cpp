#include "geometry/cell_search.hpp"

#include <deque>

#include "geometry/lattice.hpp"
#include "geometry/solid_cells.hpp"

namespace brink::geometry {
namespace {

enum class Sought { gas, solid };

bool has_cell(const Lattice& lattice, std::span<const Solid> solids, const Block& block, Sought sought) {
  const auto is_in = [&](const Block& part) {
    return std::ranges::any_of(owners_of(lattice.grid(), solids, part),
                               [&](Owner owner) { return (owner == 0) == (sought == Sought::gas); });
  };
  const auto is_ruled_out = [&](const Block& part) {
    const Bounds reach = lattice.reach_of(lattice.grown(part));
    const auto has = [&](Cover cover) {
      return [&, cover](const Solid& solid) { return solid.shape->cover(reach) == cover; };
    };
    return sought == Sought::gas ? std::ranges::any_of(solids, has(Cover::all))
                                 : std::ranges::all_of(solids, has(Cover::none));
  };
  // Going by breadth first samples the whole grid coarsely before any part of it is searched in full.
  constexpr Index searched_at_once = 1 << 16;
  constexpr std::size_t most_waiting = 1 << 14;
  std::deque<Block> waiting{block};
  while (!waiting.empty()) {
    const Block part = waiting.front();
    waiting.pop_front();
    if (part.size() == 0 || is_ruled_out(part)) continue;
    if (part.size() <= searched_at_once) {
      if (is_in(part)) return true;
      continue;
    }
    const std::array<Block, 2> halves = halves_of(part);
    Block sample{.offset = part.offset};
    for (int axis = 0; axis < 3; ++axis) sample.offset[axis] += part.cells[axis] / 2;
    if (is_in(sample)) return true;
    waiting.insert(waiting.size() < most_waiting ? waiting.end() : waiting.begin(), halves.begin(),
                   halves.end());
  }
  return false;
}

}  // namespace

bool takes_a_cell(const Grid& grid, const Solid& solid) {
  const Lattice lattice(grid);
  return has_cell(lattice, {&solid, 1}, lattice.cells_near(solid.shape->bounds()), Sought::solid);
}

bool leave_some_gas(const Grid& grid, std::span<const Solid> solids) {
  return has_cell(Lattice(grid), solids, grid.whole(), Sought::gas);
}

}  // namespace brink::geometry
