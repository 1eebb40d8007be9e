#include "solver/walls/wall_lists.hpp"

#include <algorithm>
#include <numeric>

#include "geometry/vectors.hpp"
#include "platform/in_parallel.hpp"
#include "platform/require.hpp"
#include "solver/domain/geometry.hpp"
#include "solver/problem.hpp"
#include "solver/walls/stencils.hpp"

namespace brink::solver {
namespace {

/// A face as one of its cells uses it.
struct FaceUse {
  Passage passage;
  double weight = 0;  ///< in a cut cell's rate, for a flux out of that cell
};

/// Finds the listed faces of the block's cells.
class FaceFinder {
 public:
  FaceFinder(const Problem& problem, const Subdomain& subdomain, const SolidMap& solids)
      : problem_(&problem), subdomain_(&subdomain), solids_(&solids) {}

  /// For each cell of a row, whether it may have one.
  [[nodiscard]] std::vector<std::uint8_t> near_walls(Index row) const {
    const Layout& layout = subdomain_->layout;
    std::vector<std::uint8_t> is_near(layout.cells[0]);
    const CellKind* const first = &solids_->kinds()[layout.place(layout.cell_in_row(0, row))];
    for (int axis = 0; axis < layout.dimensions; ++axis) {
      for (Index step = -layout.halo; step <= layout.halo; ++step) {
        const CellKind* const kinds = first + step * layout.stride[axis];
        for (Index x = 0; x < layout.cells[0]; ++x) is_near[x] |= kinds[x].bits;
      }
    }
    for (Index x = 0; x < layout.cells[0]; ++x) is_near[x] = first[x].is_solid() ? 0 : is_near[x];
    return is_near;
  }

  void find(const Index3& cell, std::vector<FaceUse>& uses) const {
    uses.clear();
    if (solids_->kind(cell).is_cut()) {
      find_of_cut(cell, *solids_->volume(cell), uses);
      return;
    }
    for (int side = 0; side < subdomain_->layout.sides(); ++side) {
      if (!is_listed(cell, side)) continue;
      const Index3 next = moved(cell, side / 2, outward(side));
      const Point normal = geometry::along_axis(side / 2, outward(side));
      if (solids_->is_solid(next) || is_past_wall(next, side)) {
        uses.push_back({{cell, cell, normal}});
      } else if (side % 2 == 1 || !solids_->is_in_grid(next)) {
        uses.push_back({{cell, next, normal}});
      } else {
        uses.push_back({{next, cell, geometry::along_axis(side / 2)}});
      }
    }
  }

 private:
  [[nodiscard]] bool is_past_wall(const Index3& cell, int side) const {
    return !solids_->is_in_grid(cell) && boundary_at(*problem_, side).kind == BoundaryKind::wall;
  }

  [[nodiscard]] bool is_listed(const Index3& cell, int side) const {
    const int axis = side / 2;
    const Index3 next = moved(cell, axis, outward(side));
    if (solids_->kind(next).is_cut()) return true;
    for (Index step = 1 - subdomain_->layout.halo; step < subdomain_->layout.halo; ++step) {
      if (solids_->kind(moved(cell, axis, step)).is_walled(side) ||
          solids_->kind(moved(next, axis, step)).is_walled(side ^ 1))
        return true;
    }
    return false;
  }

  void find_of_cut(const Index3& cell, const GasVolume& volume, std::vector<FaceUse>& uses) const {
    const auto use_of = [&](const Index3& to, const Point& area) {
      const Point scaled = per_cell_volume(problem_->grid, area);
      return FaceUse{{cell, to, geometry::unit(scaled)}, geometry::length(scaled) / volume.size};
    };
    for (const geometry::WallPatch& wall : volume.walls) uses.push_back(use_of(cell, wall.area));
    for (const geometry::Opening& opening : volume.openings) {
      const Index3 to{cell[0] + opening.step[0], cell[1] + opening.step[1], cell[2] + opening.step[2]};
      FaceUse use = use_of(to, opening.area);
      if (is_past_wall(to, use.passage.side())) use.passage.to = cell;
      // Both cells take an opening from the first one's account of it.
      if (solids_->is_in_grid(to) && std::tie(to[2], to[1], to[0]) < std::tie(cell[2], cell[1], cell[0])) {
        const GasVolume* const first = solids_->volume(to);
        const geometry::Opening* const back = first != nullptr ? first->opening_to(volume.cell) : nullptr;
        use = use_of(cell, back != nullptr ? back->area : geometry::operator*(-1, opening.area));
        use = {{to, cell, use.passage.normal}, -use.weight};
      }
      use.passage.is_shortcut =
          std::abs(opening.step[0]) + std::abs(opening.step[1]) + std::abs(opening.step[2]) > 1 &&
          leads_to(cell, to);
      uses.push_back(use);
    }
    std::erase_if(uses, [](const FaceUse& use) { return use.weight == 0; });
    const Grid& grid = problem_->grid;
    const double gas_share =
        volume.size * grid.cell_volume() / volume_of(grid, problem_->geometry, volume.cell);
    const std::vector<FaceUse> firm = uses;
    for (FaceUse& use : uses) use.weight *= use.passage.is_wall() ? firmness(use, firm, gas_share) : 1;
  }

  /// By a path through gas that never turns back.
  // NOLINTNEXTLINE(misc-no-recursion)
  [[nodiscard]] bool leads_to(const Index3& from, const Index3& to) const {
    for (int axis = 0; axis < 3; ++axis) {
      const int side = 2 * axis + (to[axis] > from[axis] ? 1 : 0);
      if (from[axis] != to[axis] && !solids_->kind(from).is_walled(side) &&
          leads_to(moved(from, axis, outward(side)), to))
        return true;
    }
    return from == to;
  }

  /// A wall pushes back on the gas that moves towards it. This is how much of that push counts. Gas that
  /// heads for an opening beside the wall is not stopped, and the walls of a slot must not turn its little
  /// gas within a fraction of a time step.
  [[nodiscard]] double firmness(const FaceUse& wall, std::span<const FaceUse> uses, double gas_share) const {
    double walled = 0;
    double open = 0;
    for (const FaceUse& other : uses) {
      const double cosine = geometry::dot(wall.passage.normal, other.passage.normal);
      if (other.passage.is_wall()) {
        walled += other.weight * square(cosine);
      } else if (std::abs(cosine) > 0.8) {
        open += std::max(other.weight * cosine, 0.0);
      }
    }
    const double of_half_a_cell = 2 * geometry::length(per_cell_volume(problem_->grid, wall.passage.normal));
    return std::min(of_half_a_cell * std::min(2 * gas_share, 1.0) / walled, 1.0) * wall.weight /
           (wall.weight + open);
  }

  const Problem* problem_;
  const Subdomain* subdomain_;
  const SolidMap* solids_;
};

/// The faces along each axis, and then the shortcuts. Neighbours in the list thus do the same work on
/// neighbouring memory.
constexpr int groups = 4;

/// A face, under the cell that lists it: its first, or else the one in the block.
struct OwnFace {
  Index place;
  Index other_place;
  int order;  ///< among that cell's own uses
  int group;
  int number = 0;
};

/// What one row of cells adds to the lists.
struct RowPart {
  std::vector<OwnFace> listed;
  std::array<Index, groups> faces{};  ///< in each group: at first how many, and then where they start
  Index cells = 0;
  Index shares = 0;
  Index numbers = 0;
  std::vector<Index3> exposed;
};

/// A face as an uncut cell looks it up.
struct FacePlace {
  Index place;
  int number;
};

void add_member(std::vector<PlaceSet::Word>& words, Index place) {
  std::uint32_t& members = PlaceSet{words.data()}.word_of(place).members;
#pragma omp atomic
  members |= 1U << place % PlaceSet::word_size;
}

/// Numbers the members in the order of their places, and returns how many there are.
int number_members(std::vector<PlaceSet::Word>& words) {
  int count = 0;
  for (PlaceSet::Word& word : words)
    word.first_number = std::exchange(count, count + std::popcount(word.members));
  return count;
}

/// Goes through the rows twice: to number the faces, and to fill the lists.
class ListBuilder {
 public:
  ListBuilder(const Problem& problem, const Subdomain& subdomain, const SolidMap& solids)
      : problem_(&problem),
        subdomain_(&subdomain),
        layout_(&subdomain.layout),
        solids_(&solids),
        finder_(problem, subdomain, solids),
        rows_(layout_->rows()) {}

  WallLists build() {
    in_parallel(layout_->rows(), [&](Index row) { count(row); }, 4);
    allocate();
    in_parallel(layout_->rows(), [&](Index row) { fill(row); }, 4);
    for (const RowPart& part : rows_)
      lists_.exposed.insert(lists_.exposed.end(), part.exposed.begin(), part.exposed.end());
    number_members(lists_.cell_words);
    put_in_order();
    return std::move(lists_);
  }

 private:
  template <class Visit>
  void for_each_near_cell(Index row, const Visit& visit) const {
    const std::vector<std::uint8_t> is_near = finder_.near_walls(row);
    std::vector<FaceUse> uses;
    for (Index3 cell = layout_->cell_in_row(0, row); cell[0] < layout_->cells[0]; ++cell[0]) {
      if (is_near[cell[0]] == 0) continue;
      finder_.find(cell, uses);
      visit(cell, uses);
    }
  }

  [[nodiscard]] bool is_listed_by(const Index3& cell, const Passage& passage) const {
    return passage.from == cell || !layout_->interior().contains(passage.from);
  }

  void count(Index row) {
    RowPart& part = rows_[row];
    for_each_near_cell(row, [&](const Index3& cell, const std::vector<FaceUse>& uses) {
      for (int n = 0; n < std::ssize(uses); ++n) {
        const Passage& passage = uses[n].passage;
        if (!is_listed_by(cell, passage)) continue;
        const int group = passage.is_shortcut ? groups - 1 : passage.side() / 2;
        part.listed.push_back({layout_->place(cell), layout_->place(passage.to), n, group,
                               static_cast<int>(part.faces[group]++)});
      }
      const bool is_cut = solids_->kind(cell).is_cut();
      part.cells += is_cut ? 1 : 0;
      part.shares += is_cut ? std::ssize(uses) : 0;
      part.numbers += is_cut ? 0 : std::ssize(uses);
    });
  }

  void allocate() {
    const auto starts = [&](const auto& count_of, Index total = 0) {
      for (RowPart& part : rows_) total += std::exchange(count_of(part), total);
      return total;
    };
    Index faces = 0;
    for (int group = 0; group < groups; ++group)
      faces = starts([&](RowPart& part) -> Index& { return part.faces[group]; }, faces);
    require(faces < std::numeric_limits<int>::max(),
            "the walls have too many faces for one rank; use more ranks");
    lists_.faces.resize(faces);
    lists_.falls.resize(problem_->sources.gravity != Point{} ? faces : 0);
    lists_.cells.resize(starts(std::mem_fn(&RowPart::cells)));
    lists_.volumes.resize(lists_.cells.size());
    lists_.shares.resize(starts(std::mem_fn(&RowPart::shares)));
    places_.resize(starts(std::mem_fn(&RowPart::numbers)));
    lists_.face_words.resize(PlaceSet::words_for(layout_->dimensions * layout_->size));
    lists_.cell_words.resize(lists_.cells.empty() ? 0 : PlaceSet::words_for(layout_->size));
    lists_.brick_marks.resize(BrickMarks::bricks_of(*layout_).size());
  }

  /// Gives each face in the set the number that it has there, and the others those that follow.
  void put_in_order() {
    int count = number_members(lists_.face_words);
    std::vector<int> numbers(lists_.faces.size(), PlaceSet::absent);
    const PlaceSet set{lists_.face_words.data()};
    for (const FacePlace& face : places_) numbers[face.number] = set.number_of(face.place);
    for (int& number : numbers) number = number == PlaceSet::absent ? count++ : number;
    if (count != std::ssize(numbers)) throw std::logic_error("two faces have one place");
    for (FaceShare& share : lists_.shares) share.face = numbers[share.face];
    for (int n = 0; n < count; ++n) {
      for (int to = numbers[n]; to != n; to = numbers[n]) {
        std::swap(lists_.faces[n], lists_.faces[to]);
        if (!lists_.falls.empty()) std::swap(lists_.falls[n], lists_.falls[to]);
        std::swap(numbers[n], numbers[to]);
      }
    }
  }

  [[nodiscard]] int number_of(const Index3& cell, const Passage& passage, int order) const {
    const bool is_own = is_listed_by(cell, passage);
    const Index3& lister = is_own ? cell : passage.from;
    const RowPart& part = rows_[lister[1] + layout_->cells[1] * lister[2]];
    for (const OwnFace& face :
         std::ranges::equal_range(part.listed, layout_->place(lister), {}, &OwnFace::place)) {
      const bool is_sought = is_own ? face.order == order : face.other_place == layout_->place(cell);
      if (is_sought) return static_cast<int>(part.faces[face.group]) + face.number;
    }
    throw std::logic_error("two cells disagree about the face between them");
  }

  void fill(Index row) {
    RowPart& part = rows_[row];
    for_each_near_cell(row, [&](const Index3& cell, const std::vector<FaceUse>& uses) {
      const bool is_cut = solids_->kind(cell).is_cut();
      if (is_cut) add_cut_cell(cell, std::ssize(uses), part);
      for (int n = 0; n < std::ssize(uses); ++n) {
        const Passage& passage = uses[n].passage;
        const int number = number_of(cell, passage, n);
        if (is_listed_by(cell, passage)) add_face(cell, passage, number, part);
        const int side = passage.side();
        if (is_cut) {
          lists_.shares[part.shares++] = {-outward(side) * uses[n].weight, number,
                                          static_cast<std::int8_t>(side / 2), passage.is_oblique()};
        } else {
          const Index above = layout_->place(moved(passage.from, side / 2, side % 2));
          places_[part.numbers++] = {side / 2 * layout_->size + above, number};
          add_member(lists_.face_words, side / 2 * layout_->size + above);
          mark(cell, WallView::has_faces);
        }
      }
    });
  }

  void add_face(const Index3& cell, const Passage& passage, int number, RowPart& part) {
    const Stencil stencil = stencil_of(*problem_, *subdomain_, *solids_, passage, cell);
    lists_.faces[number] = stencil.face;
    if (!lists_.falls.empty()) lists_.falls[number] = stencil.falls;
    for (const Index3& end : {passage.from, passage.to}) {
      if (stencil.is_exposed && layout_->interior().contains(end)) part.exposed.push_back(end);
    }
  }

  void add_cut_cell(const Index3& cell, Index shares, RowPart& part) {
    const Index place = layout_->place(cell);
    lists_.volumes[part.cells] = solids_->volume(cell)->size;
    lists_.cells[part.cells++] = {
        place,
        part.shares,
        {static_cast<int>(cell[0]), static_cast<int>(cell[1]), static_cast<int>(cell[2])},
        static_cast<int>(shares)};
    add_member(lists_.cell_words, place);
    mark(cell, WallView::has_cut_cells);
  }

  void mark(const Index3& cell, std::uint8_t bit) {
    std::uint8_t& own = BrickMarks{lists_.brick_marks.data(), BrickMarks::bricks_of(*layout_)}.mark_of(cell);
#pragma omp atomic
    own |= bit;
  }

  const Problem* problem_;
  const Subdomain* subdomain_;
  const Layout* layout_;
  const SolidMap* solids_;
  FaceFinder finder_;
  std::vector<RowPart> rows_;
  std::vector<FacePlace> places_;
  WallLists lists_;
};

}  // namespace

WallLists wall_lists_of(const Problem& problem, const Subdomain& subdomain, const SolidMap& solids) {
  return ListBuilder(problem, subdomain, solids).build();
}

}  // namespace brink::solver
