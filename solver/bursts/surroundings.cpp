#include "solver/bursts/surroundings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "platform/require.hpp"
#include "solver/domain/geometry.hpp"
#include "solver/explosions/charge.hpp"
#include "solver/explosions/cloud.hpp"
#include "solver/physics/given_states.hpp"
#include "solver/problem.hpp"

namespace brink::solver {
namespace {

/// The cells in a front's radius, in 1D, 2D and 3D, past which the radial run would cost more than it gains.
constexpr std::array<double, 3> enough_cells{1024, 256, 64};

/// The radial run leaves the rest of the gas as it is, so it must be brief if that would change.
constexpr double few_cells = 8;

double face_position(const Grid& grid, const Index3& cell, int side) {
  return grid.centre(cell)[side / 2] + 0.5 * outward(side) * grid.spacing(side / 2);
}

class Surveyor {
 public:
  Surveyor(const Problem& problem, const Burst& burst, const std::shared_ptr<const CutCells>& known)
      : problem_(&problem), grid_(&problem.grid) {
    around_.centre = burst.at;
    around_.home = gas_cell_for(problem, burst.at, "a burst", known);
    around_.side = grid_->whole();
    around_.clearance = enough_cells.at(grid_->dimensions - 1) * largest_spacing(*grid_);
    around_.gas = state_at(problem, problem.initial, around_.home);
    around_.reference_p = reference_pressure(problem, around_.home);
    require(is_positive(around_.gas.rho) && is_positive(around_.gas.p) && is_positive(around_.reference_p) &&
                all_finite(around_.gas.velocity),
            "the gas around the burst at {} needs a positive rho and p", describe_point(*grid_, burst.at));
    if (!problem.solids.empty())
      around_.cut = cut_cells_over(
          problem, cells_within(*grid_, around_, around_.clearance + 3 * largest_spacing(*grid_)), known);
    for (int axis = 0; axis < grid_->dimensions; ++axis) find_mirror(axis);
    for (std::size_t n = 0; n < problem.gases.size(); ++n)
      require(around_.gas.shares[n] < 0.01,
              "the burst at {} lies in the gas '{}', but must lie in the case's own",
              describe_point(*grid_, burst.at), problem.gases[n].name);
    if (burst.is_tnt)
      around_.burning_share = burning_share(problem, around_.home, around_.gas.rho, around_.cut);
  }

  [[nodiscard]] const Surroundings& found() const { return around_; }

  void keep_within(double distance, const std::string& obstacle) {
    if (distance >= around_.clearance) return;
    around_.clearance = distance;
    around_.obstacle = obstacle;
  }

  void look_around() {
    for (int side = 0; side < 2 * grid_->dimensions; ++side) {
      if (is_mirror_[side] || is_on_axis(*grid_, problem_->geometry, side)) continue;
      const double position = (side % 2 == 0 ? grid_->lower : grid_->upper)[side / 2];
      keep_within(std::abs(position - around_.centre[side / 2]), "the side " + side_name(side));
    }
    if (is_restless()) keep_within(few_cells * largest_spacing(*grid_), "");
    look_for_solids();
    look_for_other_gas();
    for (const Cloud& cloud : problem_->clouds) keep_within(distance_to(bounds_on(*grid_, cloud)), "a cloud");
  }

 private:
  [[nodiscard]] bool is_restless() const {
    return has_given_rates(problem_->sources) || around_.gas.velocity != Point{} ||
           has_side(*problem_, BoundaryKind::state) || has_side(*problem_, BoundaryKind::pressure);
  }

  [[nodiscard]] bool is_walled(const Index3& cell, int side) const {
    if (!grid_->whole().contains(moved(cell, side / 2, outward(side))))
      return boundary_at(*problem_, side).kind == BoundaryKind::wall;
    return around_.cut && around_.cut->is_walled(cell, side);
  }

  void find_mirror(int axis) {
    if (problem_->geometry != Geometry::cartesian && axis == grid_->dimensions - 1) return;
    for (const int side : {2 * axis, 2 * axis + 1}) {
      if (!is_walled(around_.home, side)) continue;
      is_mirror_[side] = true;
      ++around_.mirrors;
      around_.is_mirrored[axis] = true;
      around_.centre[axis] = face_position(*grid_, around_.home, side);
      around_.side.offset[axis] = side % 2 == 0 ? around_.home[axis] : 0;
      around_.side.cells[axis] =
          side % 2 == 0 ? grid_->cells[axis] - around_.home[axis] : around_.home[axis] + 1;
      return;
    }
  }

  /// To the nearest point.
  [[nodiscard]] double distance_to(const Shape::Bounds& box) const {
    Point nearest{};
    for (int axis = 0; axis < grid_->dimensions; ++axis)
      nearest[axis] = std::clamp(around_.centre[axis], box.lower[axis], box.upper[axis]);
    return distance_between(nearest, around_.centre);
  }
  [[nodiscard]] double distance_to(const Index3& cell) const {
    Shape::Bounds box;
    for (int axis = 0; axis < grid_->dimensions; ++axis) {
      box.lower[axis] = face_position(*grid_, cell, 2 * axis);
      box.upper[axis] = face_position(*grid_, cell, 2 * axis + 1);
    }
    return distance_to(box);
  }

  void look_for_solids() {
    if (problem_->solids.empty()) return;
    const Block near = cells_within(*grid_, around_, around_.clearance);
    for (const GasVolume& volume : around_.cut->volumes()) {
      if (near.contains(volume.cell)) look_at_walls_of(volume);
    }
    for (int side = 0; side < 2 * grid_->dimensions; ++side) {
      const Block layer{replaced(near.offset, side / 2, around_.home[side / 2]),
                        replaced(near.cells, side / 2, 1)};
      for (Index n = 0; is_mirror_[side] && n < layer.size(); ++n) {
        if (!is_walled(layer.cell(n), side))
          keep_within(distance_to(layer.cell(n)), "the edge of the solid on which it lies");
      }
    }
  }

  void look_at_walls_of(const GasVolume& volume) {
    for (int side = 0; side < 2 * grid_->dimensions; ++side) {
      const Index3 beyond = moved(volume.cell, side / 2, outward(side));
      const geometry::WallPatch* const wall = volume.wall_at(side);
      if (wall == nullptr || !around_.side.contains(beyond)) continue;
      // A pole or a fence with gaps walls off no side, but disturbs the front all the same.
      const bool faces_side = wall->area[side / 2] * outward(side) > 0.7 * distance_between(wall->area, {});
      if (!faces_side && !is_walled(volume.cell, side)) continue;
      if (const double distance = distance_to(beyond);
          distance >= distance_to(volume.cell) && distance < around_.clearance)
        keep_within(distance, fmt::format("the solid '{}'", problem_->solids[wall->owner - 1].name));
    }
  }

  void look_for_other_gas() {
    constexpr double tolerance = 0.01;
    const GasState& gas = around_.gas;
    const int dimensions = grid_->dimensions;
    std::vector<std::pair<double, double>> values_and_sizes{{gas.rho, gas.rho}};
    for (int axis = 0; axis < dimensions; ++axis)
      values_and_sizes.emplace_back(gas.velocity[axis], std::sqrt(gas.p / gas.rho));
    values_and_sizes.emplace_back(gas.p, gas.p);
    for (std::size_t n = 0; n < problem_->initial.shares.size(); ++n)
      values_and_sizes.emplace_back(gas.shares[n], 1);
    for (int variable = 0; variable < std::ssize(values_and_sizes); ++variable) {
      const auto [own, size] = values_and_sizes[variable];
      Field field = Field::zeros(*grid_, cells_within(*grid_, around_, around_.clearance));
      evaluate_primitive(problem_->initial, variable, field, 0);
      for (Index n = 0; n < field.block.size(); ++n) {
        if (std::abs(field.values[n] - own) > tolerance * size)
          keep_within(distance_to(field.block.cell(n)), "gas of another state");
      }
    }
  }

  const Problem* problem_;
  const Grid* grid_;
  Surroundings around_;
  std::array<bool, 6> is_mirror_{};
};

}  // namespace

Block cells_within(const Grid& grid, const Surroundings& around, double radius) {
  const Shape::Bounds box = geometry::around(around.centre, radius);
  return cells_between(grid, box.lower, box.upper).overlap(around.side);
}

std::vector<Surroundings> surroundings_of(const Problem& problem,
                                          const std::shared_ptr<const CutCells>& known) {
  std::vector<Surveyor> surveyors;
  surveyors.reserve(problem.bursts.size());
  for (const Burst& burst : problem.bursts) surveyors.emplace_back(problem, burst, known);
  std::vector<Surroundings> all;
  for (Surveyor& own : surveyors) {
    for (const Surveyor& other : surveyors) {
      if (&other != &own)
        own.keep_within(distance_between(own.found().centre, other.found().centre) / 2, "another burst");
    }
    own.look_around();
    all.push_back(own.found());
  }
  return all;
}

}  // namespace brink::solver
