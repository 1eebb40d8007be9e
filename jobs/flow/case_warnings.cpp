#include "jobs/flow/case_warnings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "jobs/names.hpp"
#include "solver/physics/initial_state.hpp"

namespace brink::jobs {
namespace {

struct Span {
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
};

Span span_of(const std::vector<double>& values) {
  Span span;
  for (const double value : values) {
    if (std::isfinite(value))
      span = {.least = std::min(span.least, value), .most = std::max(span.most, value)};
  }
  return span;
}

Span span_on(const Grid& grid, const FieldFunction& function) {
  Field field = Field::zeros(grid, grid.whole());
  function(field, 0);
  return span_of(field.values);
}

/// It looks between the cell centres of a grid that is small enough for that to take a few milliseconds.
void warn_of_missed_extremes(const Problem& problem, const Warn& warn) {
  constexpr double most_points = 0x1p18;
  const Grid& grid = problem.grid;
  const auto factor = std::min<Index>(
      16, static_cast<Index>(std::pow(most_points / static_cast<double>(grid.size()), 1.0 / grid.dimensions) +
                             1e-9));
  if (factor < 2) return;
  Grid fine = grid;
  for (int axis = 0; axis < grid.dimensions; ++axis) fine.cells[axis] *= factor;
  for (const auto& [name, function] :
       {std::pair("p", &problem.initial.p), std::pair("rho", &problem.initial.rho)}) {
    const Span seen = span_on(grid, *function);
    const Span between = span_on(fine, *function);
    const double margin = std::max(seen.most - seen.least, 1e-9 * seen.most);
    if (between.most - seen.most <= margin && seen.least - between.least <= margin) continue;
    warn(fmt::format(
        "the grid misses a feature of the initial state: {} is from {:.6g} to {:.6g} at the cell centres, "
        "but from {:.6g} to {:.6g} between them; use more cells, or a deposit",
        name, seen.least, seen.most, between.least, between.most));
    return;
  }
}

}  // namespace

void warn_of_scheme(const Problem& problem, const Warn& warn) {
  if (!keeps_order(problem.scheme.precision)) {
    warn(io::name_of(precision_names, problem.scheme.precision) +
         " loses the design order, and is only for comparison; w32p64 keeps it");
  }
  if (problem.scheme.positivity &&
      ((!problem.time.dt && problem.time.cfl > 0.5) || problem.scheme.speed_factor < 1))
    warn("positivity is sure only with cfl up to 0.5 and speed_factor at least 1");
}

void warn_of_small_features(const Problem& problem, const Warn& warn) {
  warn_of_missed_extremes(problem, warn);
  if (!problem.deposit) return;
  if (const double used = solver::radius_on(problem.grid, *problem.deposit); used > problem.deposit->radius) {
    warn(fmt::format(
        "the deposit's radius of {:g} is too small for the cells, so {:.3g} is used, which lowers the "
        "pressure near it; use more cells",
        problem.deposit->radius, used));
  }
}

void warn_if_nothing_can_happen(const Problem& problem, const Simulation& simulation,
                                const Communicator& ranks, const Warn& warn) {
  const int dimensions = problem.grid.dimensions;
  if (problem.sources.gravity != Point{} || simulation.finished()) return;
  for (int axis = 0; axis < dimensions; ++axis) {
    for (const Boundary& side : problem.boundaries[axis]) {
      if (side.kind == BoundaryKind::state || side.kind == BoundaryKind::conditional) return;
    }
  }
  for (int variable = dimensions + 1; variable >= 0; --variable) {
    const Span span = span_of(simulation.conserved(variable).values);
    const double most = ranks.max(span.most);
    const bool is_momentum = variable >= 1 && variable <= dimensions;
    if (ranks.min(span.least) < most || (is_momentum && most != 0)) return;
  }
  warn(
      "nothing can happen: the gas is uniform and at rest, and no side disturbs it. A feature that is "
      "smaller "
      "than a cell may lie between the cell centres");
}

}  // namespace brink::jobs
