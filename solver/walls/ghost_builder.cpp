#include "solver/walls/ghost_builder.hpp"

#include <algorithm>
#include <cmath>

#include "solver/boundary/halo_loops.hpp"
#include "solver/problem.hpp"

namespace brink::solver {
namespace {

/// The wall where it is nearest to a ghost.
struct Foot {
  Point normal;
  double sunk;  ///< the ghost's depth in the wall
};

/// For the ghost that lies so far along an axis from where its line meets the wall. The normal there would be
/// wrong by the cell's size times the curvature, which costs an order.
Foot foot_of(const geometry::WallPatch& patch, int axis, double distance) {
  Foot foot{.normal = patch.normal,
            .sunk = -distance * patch.normal[axis] - 0.5 * square(distance) * patch.curvature[axis][axis]};
  for (int a = 0; a < 3; ++a) foot.normal[a] += distance * patch.curvature[a][axis];
  const double length = distance_between(foot.normal, {});
  for (double& component : foot.normal) component /= length;
  return foot;
}

/// Around a wall of curvature κ, a flow without vorticity is faster at the ghost by κ span / (1 − κ sunk) of
/// itself.
std::array<ShortPoint, 3> bend_of(const geometry::WallPatch& patch, const Foot& foot, double span) {
  using Matrix = std::array<Point, 3>;
  const auto product = [](const Matrix& left, const Matrix& right) {
    Matrix result{};
    for (int n = 0; n < 27; ++n) result[n / 9][n / 3 % 3] += left[n / 9][n % 3] * right[n % 3][n / 3 % 3];
    return result;
  };
  Matrix along_wall{};
  for (int n = 0; n < 9; ++n)
    along_wall[n / 3][n % 3] = (n / 3 == n % 3 ? 1 : 0) - foot.normal[n / 3] * foot.normal[n % 3];
  const Matrix once = product(along_wall, product(patch.curvature, along_wall));
  const Matrix twice = product(once, once);
  std::array<ShortPoint, 3> bend{};
  for (int n = 0; n < 9; ++n)
    bend[n / 3][n % 3] = static_cast<float>(span * (once[n / 3][n % 3] + foot.sunk * twice[n / 3][n % 3]));
  return bend;
}

}  // namespace

bool GhostBuilder::is_gas(const Index3& cell) const {
  return solids_->grid_cell(cell) && !solids_->is_solid(cell);
}

/// By a path through gas that never turns back, so that nothing is taken from behind a thin wall.
bool GhostBuilder::is_connected(const Index3& from, const Index3& to) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (from[axis] == to[axis]) continue;
    const Index3 next = moved(from, axis, to[axis] > from[axis] ? 1 : -1);
    if (is_gas(next) && is_connected(next, to)) return true;
  }
  return from == to;
}

/// Only messages fill the halo's corners, so a periodic axis that one rank holds is wrapped here.
Index GhostBuilder::stored_place(Index3 cell) const {
  const Layout& layout = subdomain_->layout;
  for (int axis = 0; axis < layout.dimensions; ++axis) {
    if (layout.cells[axis] == problem_->grid.cells[axis])
      cell[axis] = source_position(BoundaryKind::periodic, cell[axis], layout.cells[axis]);
  }
  return layout.place(cell);
}

/// None if a cell around the image is solid, or beyond the halo of some rank that needs this ghost.
std::vector<GhostBuilder::Donor> GhostBuilder::donors_at(const Wall& wall, int depth, Point image) const {
  const Grid& grid = problem_->grid;
  const Index reach = subdomain_->layout.halo;
  const Index3 in_grid = subdomain_->in_grid(wall.cell);
  std::vector<Donor> donors{{wall.cell, 1}};
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    if (!is_periodic(*problem_, axis)) {
      image[axis] = std::clamp(image[axis], static_cast<double>(-in_grid[axis]),
                               static_cast<double>(grid.cells[axis] - 1 - in_grid[axis]));
    }
    // A line that grazes a curved wall has images a little farther on than its ghosts.
    if (axis == wall.side / 2 && image[axis] * outward(wall.side) > depth)
      image[axis] = outward(wall.side) * depth;
    // Rounding would otherwise bring in cells of no weight, which may be solid.
    if (std::abs(image[axis] - std::round(image[axis])) < 1e-6) image[axis] = std::round(image[axis]);
    if (std::abs(image[axis]) > static_cast<double>(reach)) return {};
    const auto below = static_cast<Index>(std::floor(image[axis]));
    const double share = image[axis] - std::floor(image[axis]);
    for (std::size_t n = donors.size(); n-- > 0;) {
      const Donor own = donors[n];
      donors[n] = {moved(own.cell, axis, below), own.weight * (1 - share)};
      if (share > 0) donors.push_back({moved(own.cell, axis, below + 1), own.weight * share});
    }
  }
  const auto is_usable = [&](const Donor& donor) {
    return is_gas(donor.cell) && is_connected(wall.cell, donor.cell);
  };
  return std::ranges::all_of(donors, is_usable) ? donors : std::vector<Donor>{};
}

GhostBuilder::Built GhostBuilder::from_donors(const Wall& wall, int depth, const std::vector<Donor>& donors,
                                              const Point& normal) const {
  const Layout& layout = subdomain_->layout;
  Built built{.ghost = {.place = layout.place(wall.cell)}};
  Ghost& ghost = built.ghost;
  for (int axis = 0; axis < 3; ++axis) {
    ghost.cell[axis] = static_cast<int>(wall.cell[axis]);
    ghost.normal[axis] = static_cast<float>(normal[axis]);
  }
  const Point& gravity = problem_->sources.gravity;
  const Index3 own = moved(wall.cell, wall.side / 2, Index{depth} * outward(wall.side));
  for (std::size_t n = 0; n < donors.size(); ++n) {
    double fall = 0;
    for (int axis = 0; axis < 3; ++axis)
      fall += gravity[axis] * problem_->grid.spacing(axis) *
              static_cast<double>(own[axis] - donors[n].cell[axis]);
    ghost.falls[n] = static_cast<float>(fall);
    ghost.donors[n] = static_cast<int>(stored_place(donors[n].cell) - ghost.place);
    ghost.weights[n] = static_cast<float>(donors[n].weight);
    built.is_exposed = built.is_exposed || !layout.interior().contains(donors[n].cell);
  }

  const auto upright =
      std::ranges::max_element(gravity, {}, [](double g) { return std::abs(g); }) - gravity.begin();
  ghost.partner = ghost.donors[0];
  for (const int direction : {-1, 1}) {
    const Index3 partner = moved(donors.front().cell, upright, direction);
    const Index lead = partner[upright] - wall.cell[upright];
    const bool is_past_ghost = upright == wall.side / 2 && lead * outward(wall.side) > depth;
    if (std::abs(lead) <= layout.halo && !is_past_ghost && is_gas(partner))
      ghost.partner = static_cast<int>(stored_place(partner) - ghost.place);
  }
  return built;
}

GhostBuilder::Built GhostBuilder::of_cell(const Wall& wall, int depth, const Index3& donor) const {
  Point normal{};
  normal[wall.side / 2] = -outward(wall.side);
  return from_donors(wall, depth, {{donor, 1}}, normal);
}

/// The true image may have solid cells around it. It then moves along the normal, outwards if it can, and the
/// normal velocity is taken to grow linearly from the wall.
GhostBuilder::Built GhostBuilder::in_true_surface(const Wall& wall, int depth) const {
  const Grid& grid = problem_->grid;
  const int axis = wall.side / 2;
  const auto [normal, sunk] =
      foot_of(wall.patch, axis, outward(wall.side) * (depth - wall.patch.share) * grid.spacing(axis));
  double fastest = 0;
  for (int a = 0; a < grid.dimensions; ++a)
    fastest = std::max(fastest, std::abs(normal[a]) / grid.spacing(a));

  constexpr int steps_in_a_cell = 8;
  constexpr int steps = 2 * steps_in_a_cell;
  for (int attempt = 0; attempt <= 2 * steps; ++attempt) {
    const double height =
        std::abs(sunk) + (attempt <= steps ? attempt : steps - attempt) / (steps_in_a_cell * fastest);
    if (!(height > std::abs(sunk) / 2)) continue;
    Point image{};
    image[axis] = outward(wall.side) * depth;
    for (int a = 0; a < grid.dimensions; ++a) image[a] += (sunk + height) * normal[a] / grid.spacing(a);
    const std::vector<Donor> donors = donors_at(wall, depth, image);
    if (donors.empty()) continue;
    Built built = from_donors(wall, depth, donors, normal);
    built.ghost.reflection = static_cast<float>(sunk / height);
    built.ghost.bend = bend_of(wall.patch, {normal, sunk}, sunk + height);
    return built;
  }
  // In a narrow gap, the wall's own cell is all there is.
  return from_donors(wall, depth, {{wall.cell, 1}}, wall.patch.normal);
}

}  // namespace brink::solver
