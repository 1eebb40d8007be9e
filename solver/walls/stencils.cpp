#include "solver/walls/stencils.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/vectors.hpp"
#include "solver/boundary/halo_loops.hpp"
#include "solver/problem.hpp"

namespace brink::solver {
namespace {

/// The gas on one side of a face, from the face outwards.
struct Arm {
  int side = 0;
  std::array<Index3, WallFace::widest / 2> cells{};
  int length = 0;
  Point normal{};  ///< of the wall at its end, if it is short
};

struct Entry {
  Index3 cell;
  unsigned mirrors = 0;  ///< a bit for each arm whose wall it is seen in
};

class StencilBuilder {
 public:
  StencilBuilder(const Problem& problem, const Subdomain& subdomain, const SolidMap& solids,
                 const Passage& passage)
      : problem_(&problem),
        subdomain_(&subdomain),
        solids_(&solids),
        passage_(passage),
        side_(passage.side()),
        width_(subdomain.layout.halo),
        reach_(grown({.offset = passage.from}, width_).overlap(grown({.offset = passage.to}, width_))) {
    const bool is_at_side = !solids.is_in_grid(passage.to);
    if (passage.is_wall()) {
      arms_ = {arm_from(passage.from, side_ ^ 1), {.side = side_, .normal = passage.normal}};
      return;
    }
    if (passage.is_shortcut) {
      arms_ = {Arm{.cells = {passage.from}, .length = 1}, Arm{.cells = {passage.to}, .length = 1}};
      for (Arm& arm : arms_) repeat_last(arm);
      return;
    }
    arms_ = {arm_from(passage.from, side_ ^ 1), arm_from(passage.to, side_)};
    // Where such a side is a wall, only a stencil that is the same on both sides lets no gas through.
    if (is_at_side && may_be(boundary_at(problem, side_), BoundaryKind::wall)) repeat_last(arms_[0]);
  }

  [[nodiscard]] Stencil build(const Index3& origin) const {
    const int axis = side_ / 2;
    Stencil stencil;
    WallFace& face = stencil.face;
    face = {.origin = subdomain_->layout.place(origin),
            .mirrors = {in_frame(arms_[0].normal), in_frame(arms_[1].normal)},
            .hinge = in_frame(geometry::unit(
                geometry::between(passage_.normal, geometry::along_axis(axis, outward(side_)), 0.5))),
            .axis = static_cast<std::int8_t>(axis),
            .is_oblique = passage_.is_oblique(),
            .is_sealed = passage_.is_wall(),
            .is_shortcut = passage_.is_shortcut,
            .is_confined = is_confined(passage_.from) || is_confined(passage_.to)};
    std::ranges::transform(origin, face.cell.begin(), [](Index n) { return static_cast<int>(n); });
    for (int n = 0; n < 2 * width_; ++n) {
      const int position = side_ % 2 == 1 ? n + 1 - width_ : width_ - n;
      const Entry entry = entry_at(position);
      face.entries[n] = static_cast<int>(stored_place(entry.cell) - face.origin);
      for (const unsigned arm : {0U, 1U}) face.is_mirrored[arm] |= (entry.mirrors >> arm & 1U) << n;
      stencil.falls.of_entries[n] = static_cast<float>(fall_of(entry.cell, position));
      stencil.is_exposed =
          stencil.is_exposed || (!is_straight() && !subdomain_->layout.interior().contains(entry.cell));
    }
    if (problem_->sources.gravity == Point{}) return stencil;
    stencil.falls.of_step =
        static_cast<float>(problem_->sources.gravity[axis] * problem_->grid.spacing(axis));
    stencil.falls.upright = {static_cast<int>(stored_place(passage_.from) - face.origin),
                             static_cast<int>(stored_place(partner()) - face.origin)};
    return stencil;
  }

 private:
  [[nodiscard]] Direction in_frame(const Point& vector) const {
    Direction direction{};
    for (int axis = 0; axis < 3; ++axis)
      direction[FaceFrame<3>{side_ / 2}.slot(1 + axis) - 1] = static_cast<float>(vector[axis]);
    return direction;
  }

  /// Only messages fill the halo's corners, so a periodic axis that one rank holds is wrapped here.
  [[nodiscard]] Index stored_place(Index3 cell) const {
    const Layout& layout = subdomain_->layout;
    for (int axis = 0; axis < layout.dimensions; ++axis) {
      if (layout.cells[axis] == problem_->grid.cells[axis] && is_periodic(*problem_, axis))
        cell[axis] = source_position(BoundaryKind::periodic, cell[axis], layout.cells[axis]);
    }
    return layout.place(cell);
  }

  /// Whether the stencil keeps to one line of cells, and skips none.
  [[nodiscard]] bool is_straight() const {
    return passage_.is_wall() || passage_.to == moved(passage_.from, side_ / 2, outward(side_));
  }

  [[nodiscard]] bool is_confined(const Index3& cell) const {
    const GasVolume* const volume = solids_->is_in_grid(cell) ? solids_->volume(cell) : nullptr;
    if (volume == nullptr || volume->is_whole) return false;
    double excess = 0;
    for (const geometry::WallPatch& wall : volume->walls) excess += geometry::length(wall.area);
    for (const geometry::Opening& opening : volume->openings) excess -= 0.9 * geometry::length(opening.area);
    return volume->walls.size() > 1 || excess > 0;
  }

  void repeat_last(Arm& arm) const {
    for (; arm.length < width_; ++arm.length) arm.cells[arm.length] = arm.cells[arm.length - 1];
  }

  /// The boundaries fill only the lines through the block's own cells, and may mirror what a wall hides.
  [[nodiscard]] bool is_filled(const Index3& beyond, int side) const {
    if (!is_straight()) return false;
    if (!may_be(boundary_at(*problem_, side), BoundaryKind::wall)) return true;
    const int axis = side / 2;
    const Index position = subdomain_->in_grid(beyond)[axis];
    const Index image = source_position(BoundaryKind::wall, position, problem_->grid.cells[axis]);
    return !solids_->kind(moved(beyond, axis, image - position)).is_walled(side);
  }

  [[nodiscard]] Arm arm_from(const Index3& first, int side) const {
    Arm arm{.side = side, .cells = {first}, .length = 1, .normal = geometry::along_axis(side / 2)};
    for (; arm.length < width_; ++arm.length) {
      const Index3& last = arm.cells[arm.length - 1];
      const Index3 next = moved(last, side / 2, outward(side));
      const bool leaves_grid = !solids_->is_in_grid(next);
      if (leaves_grid && boundary_at(*problem_, side).kind == BoundaryKind::wall) return arm;
      if (solids_->kind(last).is_walled(side)) return end_at_wall(arm);
      if (!reach_.contains(next) || (leaves_grid && !is_filled(next, side))) break;
      arm.cells[arm.length] = next;
    }
    repeat_last(arm);
    return arm;
  }

  [[nodiscard]] Arm end_at_wall(Arm arm) const {
    const GasVolume* const volume = solids_->volume(arm.cells[arm.length - 1]);
    const geometry::WallPatch* const wall = volume != nullptr ? volume->wall_at(arm.side) : nullptr;
    if (wall == nullptr || wall->area[arm.side / 2] * outward(arm.side) <= 0) {
      repeat_last(arm);
      return arm;
    }
    arm.normal = geometry::unit(per_cell_volume(problem_->grid, wall->area));
    return arm;
  }

  /// Position 0 is the passage's first cell, and 1 its second.
  [[nodiscard]] Entry entry_at(int position) const {
    unsigned mirrors = 0;
    while (true) {
      const int number = position > 0 ? 1 : 0;
      const Arm& arm = arms_[number];
      const int distance = number == 1 ? position - 1 : -position;
      if (distance < arm.length) return {arm.cells[distance], mirrors};
      mirrors ^= 1U << number;
      const int depth = distance + 1 - arm.length;
      position += (number == 1 ? -1 : 1) * (2 * depth - 1);
    }
  }

  [[nodiscard]] double fall_of(const Index3& cell, int position) const {
    const int along_line = side_ / 2;
    const Index3 to = passage_.is_wall() ? moved(passage_.from, along_line, outward(side_)) : passage_.to;
    double fall = 0;
    for (int axis = 0; axis < problem_->grid.dimensions; ++axis) {
      const double way = 0.5 * static_cast<double>(passage_.from[axis] + to[axis] - 2 * cell[axis]) +
                         (axis == along_line ? outward(side_) * (position - 0.5) : 0);
      fall += problem_->sources.gravity[axis] * problem_->grid.spacing(axis) * way;
    }
    return fall;
  }

  [[nodiscard]] Index3 partner() const {
    const Point& gravity = problem_->sources.gravity;
    const auto axis = static_cast<int>(
        std::ranges::max_element(gravity, {}, [](double g) { return std::abs(g); }) - gravity.begin());
    for (const int side : {2 * axis + 1, 2 * axis}) {
      const Index3 next = moved(passage_.from, axis, outward(side));
      if (reach_.contains(next) && solids_->is_in_grid(next) && !solids_->kind(passage_.from).is_walled(side))
        return next;
    }
    return passage_.from;
  }

  const Problem* problem_;
  const Subdomain* subdomain_;
  const SolidMap* solids_;
  Passage passage_;
  int side_;
  int width_;
  Block reach_;  ///< the cells that the ranks on both sides hold
  std::array<Arm, 2> arms_;
};

}  // namespace

int Passage::side() const {
  int axis = 0;
  // Rounding must not decide along a diagonal wall.
  for (const int other : {1, 2})
    axis = std::abs(normal[other]) > std::abs(normal[axis]) + 1e-6 ? other : axis;
  return 2 * axis + (normal[axis] > 0 ? 1 : 0);
}

bool Passage::is_oblique() const {
  return std::ranges::count_if(normal, [](double part) { return std::abs(part) > 1e-7; }) > 1;
}

Point per_cell_volume(const Grid& grid, Point area) {
  for (int axis = 0; axis < grid.dimensions; ++axis) area[axis] /= grid.spacing(axis);
  return area;
}

Stencil stencil_of(const Problem& problem, const Subdomain& subdomain, const SolidMap& solids,
                   const Passage& passage, const Index3& origin) {
  return StencilBuilder(problem, subdomain, solids, passage).build(origin);
}

}  // namespace brink::solver
