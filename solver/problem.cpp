#include "solver/problem.hpp"

#include <fmt/core.h>

#include <cmath>

#include "brink/errors.hpp"
#include "platform/require.hpp"
#include "solver/stepper.hpp"

namespace brink {
namespace {

void validate_axis(const Problem& problem, int axis) {
  const Grid& grid = problem.grid;
  const char* const name = axis_names[axis];
  require(grid.cells[axis] >= 1, "the grid needs at least one cell along {}", name);
  require(is_positive(grid.spacing(axis)), "the grid's upper {} must exceed its lower", name);

  const auto [lower, upper] = problem.boundaries[axis];
  require((lower == Boundary::periodic) == (upper == Boundary::periodic),
          "{0}_lower and {0}_upper must both be periodic, or neither", name);
  const int width = solver::stencil_width(problem.scheme);
  require((lower != Boundary::wall && upper != Boundary::wall) || grid.cells[axis] >= width,
          "a wall at order {} needs at least {} cells along {}", problem.scheme.order, width, name);
}

}  // namespace

void validate(const Problem& problem) {
  const int order = problem.scheme.order;
  require(order == 5 || order == 7 || order == 9, "the order must be 5, 7 or 9, not {}", order);
  require(is_positive(problem.scheme.speed_factor), "the speed factor must be positive");
  require(is_positive(problem.gas.gamma - 1), "gamma must exceed 1");
  require(is_positive(problem.gas.gas_constant), "the gas constant must be positive");
  require(std::isfinite(problem.time.end) && problem.time.end >= 0, "the end time must not be negative");
  require(is_positive(problem.time.dt.value_or(problem.time.cfl)), "dt and cfl must be positive");
  require(problem.initial.rho && problem.initial.p, "the initial state needs rho and p");

  const Grid& grid = problem.grid;
  require(grid.dimensions >= 1 && grid.dimensions <= 3, "a grid has 1 to 3 dimensions");
  double cells = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (axis < grid.dimensions) validate_axis(problem, axis);
    require(axis < grid.dimensions || grid.cells[axis] == 1, "a {}D grid has one cell along {}",
            grid.dimensions, axis_names[axis]);
    cells *= static_cast<double>(grid.cells[axis]);
  }
  require(cells <= 1e14, "{:.3g} cells are more than any machine holds", cells);
}

double memory_needed(const Problem& problem) {
  const solver::Layout layout = solver::layout_of(problem);
  const auto peaks = std::ranges::count_if(solver::peak_quantities,
                                           [&](Quantity peak) { return solver::wants(problem, peak); });
  return static_cast<double>((4 * Index{layout.variables()} + peaks) * layout.size) * sizeof(double);
}

solver::Layout solver::layout_of(const Problem& problem) {
  return Layout::of(problem.grid.whole(), problem.grid.dimensions, stencil_width(problem.scheme));
}

std::string solver::describe_position(const Grid& grid, const Index3& cell) {
  std::string text;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    text += fmt::format("{}{} = {:.6g}", axis == 0 ? "" : ", ", axis_names[axis], grid.centre(cell)[axis]);
  }
  return text;
}

}  // namespace brink
