// The cells in which the solids are drawn.
#include <limits>

#include "geometry/solid_cells.hpp"
#include "geometry/thin_walls.hpp"
#include "platform/in_parallel.hpp"
#include "platform/require.hpp"

namespace brink::geometry {
namespace {

/// One solid's cells within a block.
class Raster {
 public:
  Raster(const Lattice& lattice, const Shape& shape, const Block& block)
      : lattice_(lattice),
        shape_(shape),
        block_(block),
        known_(lattice.grown(block)),
        states_(known_.size(), State::clear) {}

  void claim(Owner owner, const Block& whole, std::vector<Owner>& owners) {
    const std::vector<Block> bricks = bricks_over(known_);
    std::vector<std::vector<Index3>> sealed(bricks.size());
    in_parallel(std::ssize(bricks), [&](Index n) { classify(bricks[n]); }, 4);
    const bool is_sealed = may_be_thin(lattice_, shape_);
    const auto take = [&](const Index3& cell) {
      Owner& present = owners[whole.number(cell)];
      if (present == 0) present = owner;
    };
    in_parallel(
        std::ssize(bricks),
        [&](Index n) {
          for_each_cell(bricks[n].overlap(block_), [&](const Index3& cell) {
            if (state(cell) == State::inside) take(cell);
          });
          if (is_sealed) sealed[n] = cells_to_seal(bricks[n].overlap(known_));
        },
        4);
    for (const std::vector<Index3>& cells : sealed) {
      for (const Index3& cell : cells) take(cell);
    }
  }

 private:
  enum class State : std::uint8_t { clear, near_surface, inside };

  /// Bricks are aligned with the grid and never cut to the block, so every block gets the same answers.
  [[nodiscard]] std::vector<Block> bricks_over(const Block& block) const {
    constexpr Index width = 16;
    Block places;
    for (int axis = 0; axis < 3; ++axis) {
      places.offset[axis] = block.offset[axis] / width;
      places.cells[axis] = (block.offset[axis] + block.cells[axis] - 1) / width + 1 - places.offset[axis];
    }
    std::vector<Block> bricks;
    for_each_cell(places, [&](const Index3& place) {
      const Block brick{{width * place[0], width * place[1], width * place[2]}, {width, width, width}};
      bricks.push_back(brick.overlap(lattice_.grid().whole()));
    });
    return bricks;
  }

  State& state(const Index3& cell) { return states_[known_.number(cell)]; }

  void classify(const Block& part) {  // NOLINT(misc-no-recursion)
    const Block wanted = part.overlap(known_);
    if (wanted.size() == 0) return;
    const Cover cover = shape_.cover(lattice_.reach_of(part));
    if (cover == Cover::none) return;
    if (cover == Cover::all) {
      for_each_cell(wanted, [&](const Index3& cell) { state(cell) = State::inside; });
    } else if (part.size() > 8) {
      for (const Block& half : halves_of(part)) classify(half);
    } else {
      for_each_cell(wanted, [&](const Index3& cell) {
        state(cell) = lattice_.is_inside(shape_, cell) ? State::inside : State::near_surface;
      });
    }
  }

  std::vector<Index3> cells_to_seal(const Block& part) {
    std::vector<Index3> cells;
    for_each_cell(part, [&](const Index3& cell) {
      if (state(cell) != State::near_surface) return;
      for (int axis = 0; axis < lattice_.dimensions(); ++axis) {
        const Index3 next = moved(cell, axis, 1);
        if (next[axis] == known_.offset[axis] + known_.cells[axis] || state(next) == State::inside) continue;
        const std::optional<Index3> sealed = cell_to_seal(lattice_, shape_, cell, axis);
        if (sealed && block_.contains(*sealed)) cells.push_back(*sealed);
      }
    });
    return cells;
  }

  const Lattice& lattice_;
  const Shape& shape_;
  Block block_;
  Block known_;
  std::vector<State> states_;
};

}  // namespace

std::vector<Owner> owners_of(const Grid& grid, std::span<const Solid> solids, const Block& block) {
  constexpr Owner most = std::numeric_limits<Owner>::max();
  require(solids.size() <= most, "there are {} solids, and there may be {}", solids.size(), most);
  for (const Solid& solid : solids)
    require(solid.shape != nullptr, "the solid '{}' has no shape", solid.name);
  const Lattice lattice(grid);
  std::vector<Owner> owners(block.size());
  Owner owner = 0;
  for (const Solid& solid : solids) {
    ++owner;
    const Block near = lattice.cells_near(solid.shape->bounds()).overlap(block);
    if (near.size() > 0) Raster(lattice, *solid.shape, near).claim(owner, block, owners);
  }
  return owners;
}

}  // namespace brink::geometry
