#include "solver/problem.hpp"

#include <fmt/format.h>

#include <cmath>

#include "brink/errors.hpp"
#include "platform/device/devices.hpp"
#include "platform/require.hpp"
#include "solver/parallel/decomposition.hpp"
#include "solver/stage.hpp"

namespace brink {
namespace {

void validate_boundary(const Problem& problem, const Boundary& boundary, int side) {
  const std::string name = solver::side_name(side);
  const int width = solver::stencil_width(problem.scheme);
  if (boundary.kind == BoundaryKind::wall) {
    require(problem.grid.cells[side / 2] >= width, "a wall at order {} needs at least {} cells along {}",
            problem.scheme.order, width, axis_names[side / 2]);
  } else if (boundary.kind == BoundaryKind::state) {
    require(boundary.state.rho && boundary.state.p, "the state at {} needs rho and p", name);
  } else if (boundary.kind == BoundaryKind::conditional) {
    require(boundary.where && boundary.branches.size() == 2, "{} needs a condition and two branches", name);
    for (const Boundary& branch : boundary.branches) {
      require(branch.kind != BoundaryKind::periodic, "{} cannot be periodic in part", name);
      validate_boundary(problem, branch, side);
    }
  }
}

void validate_axis(const Problem& problem, int axis) {
  const Grid& grid = problem.grid;
  const char* const name = axis_names[axis];
  require(grid.cells[axis] >= 1, "the grid needs at least one cell along {}", name);
  require(is_positive(grid.spacing(axis)), "the grid's upper {} must exceed its lower", name);

  const auto& [lower, upper] = problem.boundaries[axis];
  require((lower.kind == BoundaryKind::periodic) == (upper.kind == BoundaryKind::periodic),
          "{0}_lower and {0}_upper must both be periodic, or neither", name);
  validate_boundary(problem, lower, 2 * axis);
  validate_boundary(problem, upper, 2 * axis + 1);
  for (const Point& probe : problem.probes) {
    require(grid.spans(axis, probe[axis]), "a probe at {} = {} lies outside the grid", name, probe[axis]);
  }
}

}  // namespace

void validate(const Problem& problem) {
  const int order = problem.scheme.order;
  require(order == 5 || order == 7 || order == 9, "the order must be 5, 7 or 9, not {}", order);
  require(keeps_order(problem.scheme.precision) || !solver::needs_whole_faces(problem.scheme),
          "fp32 and w32p64-naive take only component variables, with global splitting and no hybrid");
  require(is_positive(problem.scheme.speed_factor), "the speed factor must be positive");
  require(is_positive(problem.gas.gamma - 1), "gamma must exceed 1");
  require(is_positive(problem.gas.gas_constant), "the gas constant must be positive");
  require(std::isfinite(problem.time.end) && problem.time.end >= 0, "the end time must not be negative");
  require(is_positive(problem.time.dt.value_or(problem.time.cfl)), "dt and cfl must be positive");
  require(problem.initial.rho && problem.initial.p, "the initial state needs rho and p");
  require(all_finite(problem.sources.gravity), "gravity must be finite");
  if (const auto& deposit = problem.deposit) {
    require(all_finite(deposit->at) && std::isfinite(deposit->energy) && deposit->energy >= 0 &&
                deposit->radius >= 0,
            "a deposit needs a finite place, and an energy and radius that are not negative");
  }

  const Grid& grid = problem.grid;
  require(grid.dimensions >= 1 && grid.dimensions <= 3, "a grid has 1 to 3 dimensions");
  double cells = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (axis < grid.dimensions) validate_axis(problem, axis);
    require(axis < grid.dimensions || grid.cells[axis] == 1, "a {}D grid has one cell along {}",
            grid.dimensions, axis_names[axis]);
    require(axis < grid.dimensions || problem.sources.gravity[axis] == 0,
            "a {}D grid has no gravity along {}", grid.dimensions, axis_names[axis]);
    cells *= static_cast<double>(grid.cells[axis]);
  }
  require(cells <= 1e14, "{:.3g} cells are more than any machine holds", cells);
}

double memory_needed(const Problem& problem, int ranks) {
  const solver::Layout layout = solver::subdomain_of(problem, ranks, ranks - 1).layout;
  const auto accumulators = std::ranges::count_if(
      solver::accumulated_quantities, [&](Quantity quantity) { return solver::wants(problem, quantity); });
  return static_cast<double>((4 * Index{layout.variables()} + 2 * accumulators) * layout.size) *
         sizeof(double);
}

void require_room(const Problem& problem, const Execution& execution) {
  try {
    require_memory(execution.device, memory_needed(problem, execution.ranks.size()), "this grid",
                   "use fewer cells, or ranks on more devices", execution.ranks);
  } catch (const InputError& error) {
    throw CapacityError(error.what());
  }
}

std::string solver::side_name(int side) {
  return fmt::format("{}_{}", axis_names[side / 2], side % 2 == 0 ? "lower" : "upper");
}

std::string solver::describe_value(double value) {
  return std::isnan(value) ? "not a number" : fmt::format("{:.6g}", value);
}

std::string solver::describe_position(const Grid& grid, const Index3& cell) {
  std::string text;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    text += fmt::format("{}{} = {:.6g}", axis == 0 ? "" : ", ", axis_names[axis], grid.centre(cell)[axis]);
  }
  return text;
}

}  // namespace brink
