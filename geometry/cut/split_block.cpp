#include "geometry/cut/split_block.hpp"

#include <numeric>

#include "platform/in_parallel.hpp"

namespace brink::geometry {
namespace {

/// Successive cells of the grid along one axis, and how far their copies in the block lie from them.
struct Span {
  Index first;
  Index count;
  Index shift;
};

/// They are aligned with the grid and never cut to the block, so every block gets the same answers.
std::vector<Span> spans_along(const SplitBlock& all, int axis) {
  constexpr Index longest = 16;
  std::vector<Span> spans;
  for (Index3 cell = all.block.offset; cell[axis] < all.block.offset[axis] + all.block.cells[axis];) {
    const Index position = all.lattice.wrapped(cell)[axis];
    const Index first = position - position % longest;
    spans.push_back({first, std::min(longest, all.scene->grid.cells[axis] - first), cell[axis] - position});
    cell[axis] = first + spans.back().count + spans.back().shift;
  }
  return spans;
}

/// Sorts the cells of one row of bricks into gas, solid and split.
class Splitter {
 public:
  Splitter(SplitBlock& all, std::vector<SplitCell>& found) : all_(&all), found_(&found) {}

  // NOLINTNEXTLINE(misc-no-recursion)
  void sort(const Block& part, const Index3& shift, std::span<const Owner> candidates) {
    Block wanted = part;
    for (int axis = 0; axis < 3; ++axis) wanted.offset[axis] += shift[axis];
    wanted = wanted.overlap(all_->block);
    if (wanted.size() == 0) return;
    const Bounds box = all_->lattice.box_of(part);
    std::vector<Owner> near;
    for (const Owner owner : candidates) {
      const Cover cover = shape_of(owner).cover(box);
      if (cover == Cover::all) {
        fill(wanted, owner);
        return;
      }
      if (cover == Cover::part) near.push_back(owner);
    }
    if (near.empty()) return;
    if (part.size() == 1) {
      sort_cell(wanted.offset, box, std::move(near));
    } else {
      for (const Block& half : halves_of(part)) sort(half, shift, near);
    }
  }

 private:
  [[nodiscard]] const Shape& shape_of(Owner owner) const { return *all_->scene->solids[owner - 1].shape; }

  void fill(const Block& cells, Owner owner) {
    for_each_cell(cells, [&](const Index3& cell) { all_->owners[all_->block.number(cell)] = owner; });
  }

  void sort_cell(const Index3& at, const Bounds& box, std::vector<Owner> near) {
    const Lattice& lattice = all_->lattice;
    planes_.clear();
    for (const Owner owner : near) shape_of(owner).add_planes(box, lattice.resolution(), planes_);
    SplitCell cell = all_->whole_cell(at);
    cell.solids = std::move(near);
    cell.cuts = cuts_for(planes_, cell.centre, lattice.spacing(), lattice.dimensions());
    split(lattice, all_->scene->solids, cell);
    if (std::ranges::all_of(cell.pieces, &CellPiece::owner)) {
      fill({.offset = at}, cell.pieces.front().owner);
    } else if (!planes_.empty()) {
      found_->push_back(std::move(cell));
    }
  }

  SplitBlock* all_;
  std::vector<SplitCell>* found_;
  std::vector<Plane> planes_;
};

}  // namespace

SplitBlock::SplitBlock(const Scene& whole_scene, const Block& cells)
    : scene(&whole_scene), lattice(scene->grid), block(cells), owners(block.size()), numbers(block.size()) {
  std::vector<Bounds> bounds;
  for (const Solid& solid : scene->solids) bounds.push_back(solid.shape->bounds());
  const std::array spans{spans_along(*this, 0), spans_along(*this, 1), spans_along(*this, 2)};
  std::vector<std::vector<SplitCell>> found(spans[1].size() * spans[2].size());
  in_parallel(std::ssize(found), [&](Index n) {
    const Span& y = spans[1][n % spans[1].size()];
    const Span& z = spans[2][n / spans[1].size()];
    const Bounds row = lattice.box_of({{0, y.first, z.first}, {scene->grid.cells[0], y.count, z.count}});
    std::vector<Owner> near;
    for (std::size_t k = 0; k < bounds.size(); ++k) {
      if (overlap(bounds[k], row)) near.push_back(static_cast<Owner>(k + 1));
    }
    Splitter splitter(*this, found[n]);
    for (const Span& x : spans[0])
      splitter.sort({{x.first, y.first, z.first}, {x.count, y.count, z.count}}, {x.shift, y.shift, z.shift},
                    near);
  });
  split_cells.reserve(std::transform_reduce(found.begin(), found.end(), std::size_t{0}, std::plus(),
                                            [](const auto& some) { return some.size(); }));
  for (std::vector<SplitCell>& some : found) {
    for (SplitCell& cell : some) {
      numbers[block.number(cell.cell)] = static_cast<std::int32_t>(split_cells.size() + 1);
      split_cells.push_back(std::move(cell));
    }
  }
}

SplitCell SplitBlock::whole_cell(const Index3& cell) const {
  SplitCell whole{.cell = cell, .centre = lattice.centre(lattice.wrapped(cell))};
  if (block.contains(cell)) whole.pieces.front().owner = owners[block.number(cell)];
  return whole;
}

}  // namespace brink::geometry
