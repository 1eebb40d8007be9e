#include "solver/walls/wall_stencils.hpp"

#include <algorithm>

#include "platform/first_error.hpp"
#include "solver/walls/ghost_builder.hpp"

namespace brink::solver {
namespace {

/// Makes the stencils along one line of cells.
class LineBuilder {
 public:
  LineBuilder(const Problem& problem, const Subdomain& subdomain, const SolidMap& solids, int axis,
              const Index3& start)
      : problem_(&problem),
        layout_(&subdomain.layout),
        solids_(&solids),
        builder_(problem, subdomain, solids),
        axis_(axis),
        start_(start),
        owners_(&solids.owners()[layout_->place(start)]) {}

  WallStencils build() {
    const Index end = layout_->cells[axis_] + layout_->halo;
    for (Index first = -layout_->halo; first < end; ++first) {
      if (is_solid(first)) continue;
      Index last = first;
      while (last + 1 < end && !is_solid(last + 1)) ++last;
      add_gap(first, last);
      first = last;
    }
    return std::move(result_);
  }

 private:
  /// One end of a stretch of gas.
  struct End {
    Index position = 0;
    Wall wall{};  ///< No stencil reaches it if the gas goes on beyond the halo.
    std::array<int, WallFace::widest / 2> ghosts{};  ///< the entry for each depth, once it has one
  };

  [[nodiscard]] bool is_solid(Index position) const {
    return owners_[position * layout_->stride[axis_]] != 0;
  }
  [[nodiscard]] Index3 cell_at(Index position) const { return replaced(start_, axis_, position); }

  [[nodiscard]] End end_at(Index position, int side) const {
    const Index beyond = position + outward(side);
    if (beyond < -layout_->halo || beyond >= layout_->cells[axis_] + layout_->halo)
      return {.position = position};
    Wall wall{.cell = cell_at(position), .side = side, .patch = {}};
    const std::optional<Index3> in_grid = solids_->grid_cell(wall.cell);
    if (in_grid && solids_->grid_cell(cell_at(beyond)))
      wall.patch = geometry::wall_beside(problem_->grid, problem_->solids, *in_grid, side);
    return {.position = position, .wall = wall};
  }

  void add_gap(Index first, Index last) {
    const Index own_first = std::max<Index>(first, 0);
    const Index own_last = std::min(last, layout_->cells[axis_] - 1);
    if (own_first > own_last) return;
    ends_ = {end_at(first, 2 * axis_), end_at(last, 2 * axis_ + 1)};
    for (Index lower = own_first - 1; lower <= own_last; ++lower) {
      if (lower + 1 - layout_->halo < first || lower + layout_->halo > last)
        add_face(lower, std::max(lower, own_first));
    }
  }

  void add_face(Index lower, Index gas_position) {
    WallFace face{.lower = layout_->place(cell_at(lower)), .axis = static_cast<std::int8_t>(axis_)};
    const Index3 gas_cell = cell_at(gas_position);
    std::ranges::transform(gas_cell, face.gas_cell.begin(), [](Index n) { return static_cast<int>(n); });
    is_exposed_ = false;
    for (int n = 0; n < 2 * layout_->halo; ++n) set_entry(face, n, lower, lower + 1 - layout_->halo + n);
    if (is_exposed_) result_.exposed.push_back(gas_cell);

    if (lower < ends_[0].position || lower == ends_[1].position) {
      const Wall& wall = ends_[lower < ends_[0].position ? 0 : 1].wall;
      face.solid_side = static_cast<std::int8_t>(outward(wall.side));
      face.is_sealed = wall.patch.is_aligned;
      face.normal = {1, 0, 0};
      for (int axis = 0; !face.is_sealed && axis < layout_->dimensions; ++axis)
        face.normal[FaceFrame<3>{axis_}.slot(1 + axis) - 1] = static_cast<float>(wall.patch.normal[axis]);
    }
    result_.faces.push_back(face);
  }

  void set_entry(WallFace& face, int n, Index lower, Index position) {
    const auto is_beyond = [&](Index at) { return at < ends_[0].position || at > ends_[1].position; };
    const auto end_before = [&](Index at) -> End& { return ends_[at < ends_[0].position ? 0 : 1]; };
    Index image = position;
    bool is_reversed = false;
    if (is_beyond(position) && !end_before(position).wall.patch.is_aligned) {
      face.entries[n] = ghost_entry(end_before(position), position, position);
      return;
    }
    // In a narrow gap, the mirror image meets the other wall, and is mirrored again.
    for (; is_beyond(image); is_reversed = !is_reversed) {
      const Index wall_cell = end_before(image).position;
      image = 2 * wall_cell - image + (image > wall_cell ? 1 : -1);
    }
    if (image != position && problem_->sources.gravity[axis_] != 0 && solids_->grid_cell(cell_at(image))) {
      face.entries[n] = ghost_entry(end_before(position), position, image);
      result_.ghosts[face.entries[n] - WallFace::first_ghost].reflection = is_reversed ? 1 : -1;
      return;
    }
    face.entries[n] = static_cast<int>(image - lower);
    face.reversed |= is_reversed ? 1U << n : 0;
  }

  int ghost_entry(End& end, Index position, Index image) {
    const auto depth = static_cast<int>(std::abs(position - end.position));
    int& entry = end.ghosts.at(depth - 1);
    if (entry == 0) {
      const Wall& wall = end.wall;
      const GhostBuilder::Built built = wall.patch.is_aligned ? builder_.of_cell(wall, depth, cell_at(image))
                                                              : builder_.in_true_surface(wall, depth);
      entry = WallFace::first_ghost + static_cast<int>(result_.ghosts.size());
      result_.ghosts.push_back(built.ghost);
      is_exposed_ = is_exposed_ || built.is_exposed;
    }
    return entry;
  }

  const Problem* problem_;
  const Layout* layout_;
  const SolidMap* solids_;
  GhostBuilder builder_;
  int axis_;
  Index3 start_;
  const Owner* owners_;
  std::array<End, 2> ends_;
  bool is_exposed_ = false;
  WallStencils result_;
};

void append(WallStencils& all, const WallStencils& more) {
  for (WallFace face : more.faces) {
    for (int& entry : face.entries)
      entry += entry >= WallFace::first_ghost ? static_cast<int>(all.ghosts.size()) : 0;
    all.faces.push_back(face);
  }
  all.ghosts.insert(all.ghosts.end(), more.ghosts.begin(), more.ghosts.end());
  all.exposed.insert(all.exposed.end(), more.exposed.begin(), more.exposed.end());
}

}  // namespace

WallStencils wall_stencils_of(const Problem& problem, const Subdomain& subdomain, const SolidMap& solids) {
  WallStencils all;
  for (int axis = 0; axis < subdomain.layout.dimensions; ++axis) {
    const Block starts{.cells = replaced(subdomain.layout.cells, axis, 1)};
    std::vector<WallStencils> lines(starts.size());
    FirstError error;
#pragma omp parallel for schedule(dynamic, 64)
    for (Index n = 0; n < starts.size(); ++n)
      error.guard([&] { lines[n] = LineBuilder(problem, subdomain, solids, axis, starts.cell(n)).build(); });
    error.rethrow();
    for (const WallStencils& line : lines) append(all, line);
  }
  // Neighbours in the list then read neighbouring memory.
  std::ranges::sort(all.faces, {}, [](const WallFace& face) { return std::pair(face.axis, face.lower); });
  return all;
}

}  // namespace brink::solver
