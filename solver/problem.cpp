#include "solver/problem.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "brink/errors.hpp"
#include "brink/solver/simulation.hpp"
#include "platform/math/programmed_function.hpp"
#include "platform/require.hpp"
#include "solver/domain/geometry.hpp"
#include "solver/domain/solid_map.hpp"
#include "solver/explosions/checks.hpp"
#include "solver/loads/blast_scale.hpp"
#include "solver/scheme/face_rules.hpp"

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
  } else if (boundary.kind == BoundaryKind::pressure) {
    require(boundary.state.p != nullptr, "{} needs its pressure", name);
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

void validate_geometry(const Problem& problem) {
  if (problem.geometry == Geometry::cartesian) return;
  const Grid& grid = problem.grid;
  const int axis = grid.dimensions - 1;
  const bool is_axisymmetric = problem.geometry == Geometry::axisymmetric;
  require(grid.dimensions == (is_axisymmetric ? 2 : 1),
          "a cylindrical or spherical grid is 1D, and an axisymmetric one is 2D");
  require(grid.lower[axis] >= 0, "{} is the radius, so it cannot be negative", axis_names[axis]);
  require(!solver::is_periodic(problem, axis), "{} is the radius, so it cannot be periodic",
          axis_names[axis]);
  require(!solver::is_on_axis(grid, problem.geometry, 2 * axis) ||
              problem.boundaries[axis][0].kind == BoundaryKind::wall,
          "{} lies at radius 0, so it can only be a wall", solver::side_name(2 * axis));
}

void validate_burst(const Problem& problem, const Burst& burst) {
  const Grid& grid = problem.grid;
  require(is_positive(burst.energy) &&
              all_finite(std::array{burst.mass.value_or(0), burst.radius, burst.volume}) &&
              burst.mass.value_or(0) >= 0 && burst.volume >= 0 && burst.radius >= 0,
          "a burst needs a positive energy, and a mass, radius and volume that are not negative");
  require(!burst.is_tnt || burst.mass > 0, "a charge needs its mass");
  require(!problem.deposit && problem.start_time == 0, "a burst goes with no deposit, and starts at time 0");
  for (int axis = 0; axis < 3; ++axis) {
    require(axis < grid.dimensions ? grid.spans(axis, burst.at[axis]) : burst.at[axis] == 0,
            "a burst at {} = {} lies outside the grid", axis_names[axis], burst.at[axis]);
  }
  require(problem.geometry == Geometry::cartesian || burst.at[grid.dimensions - 1] == 0,
          "on this grid a burst must lie at radius 0; anywhere else it would be a ring or a shell");
}

void validate_contents(const Problem& problem) {
  require(!problem.ambient || (problem.ambient->rho && problem.ambient->p),
          "the ambient state needs rho and p");
  require(problem.start_time >= 0 && problem.start_time <= problem.time.end,
          "the start time must lie between 0 and the end");
  constexpr std::size_t most_solids = std::numeric_limits<solver::Owner>::max();
  require(problem.solids.size() <= most_solids, "there can be at most {} solids", most_solids);
  for (const Solid& solid : problem.solids) {
    require(solid.shape != nullptr, "the solid '{}' has no shape", solid.name);
    require(is_positive(solid.fails_at.value_or(1)), "the solid '{}' must fail at a positive pressure",
            solid.name);
  }
  for (const Cloud& cloud : problem.clouds) solver::validate_cloud(problem, cloud);
  for (const Burst& burst : problem.bursts) validate_burst(problem, burst);
  require(!problem.time.stops_once_settled || solver::releases_energy(problem),
          "only a run with a burst, a cloud or a deposit can end once its loads have settled");
}

}  // namespace

bool solver::is_site(const Problem& problem) {
  return !problem.solids.empty() || !problem.bursts.empty() || !problem.clouds.empty();
}

Problem with_defaults(Problem problem) {
  if (std::exchange(problem.as_given, true)) return problem;
  if (solver::is_site(problem) || !problem.gases.empty()) {
    const auto prefer = [&](auto member) {
      if (problem.scheme.*member == Scheme{}.*member) problem.scheme.*member = Scheme::for_shocks().*member;
    };
    prefer(&Scheme::precision);
    prefer(&Scheme::variables);
    prefer(&Scheme::positivity);
    prefer(&Scheme::splitting);
    prefer(&Scheme::hybrid);
    if (TimeSettings& time = problem.time; !time.dt && time.cfl == TimeSettings{}.cfl) {
      time.cfl = TimeSettings::automatic(0).cfl;
      time.retry = true;
    }
  }
  if (problem.time.end == 0 && solver::releases_energy(problem)) {
    validate(problem);
    problem.time = until_loads_settle(problem);
  }
  return problem;
}

void validate(const Problem& problem) {
  if (!problem.as_given) {
    validate(with_defaults(problem));
    return;
  }
  const int order = problem.scheme.order;
  require(order == 5 || order == 7 || order == 9, "the order must be 5, 7 or 9, not {}", order);
  const Precision precision = problem.scheme.precision;
  if (problem.scheme.state == StatePrecision::fp32) {
    require(precision == Precision::fp32 || precision == Precision::automatic,
            "an fp32 state takes only the precision fp32 or automatic");
  } else {
    require(keeps_order(precision) || !solver::needs_whole_faces(problem.scheme),
            "with an fp64 state, fp32 and w32p64-naive take only component variables, with global splitting "
            "and no hybrid");
  }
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
    require(axis < grid.dimensions || !problem.sources.rates[1 + axis], "a {}D grid has no momentum along {}",
            grid.dimensions, axis_names[axis]);
    cells *= static_cast<double>(grid.cells[axis]);
  }
  require(cells <= 1e14, "{:.3g} cells are more than any machine holds", cells);
  validate_geometry(problem);
  require(problem.gases.size() + problem.tracers.size() + problem.clouds.size() <= solver::most_carried,
          "a case can have {} tracers, gases and clouds in all", solver::most_carried);
  validate_contents(problem);
  solver::validate_medium(problem);
  solver::validate_scheme_for_medium(problem);
}

int conserved_count(const Problem& problem) {
  return problem.grid.dimensions + 2 + solver::medium_of(problem).slots();
}

std::vector<Quantity> remembered_quantities(const Problem& problem) {
  if (!problem.as_given) return remembered_quantities(with_defaults(problem));
  std::vector<Quantity> wanted = problem.wanted;
  if (problem.time.stops_once_settled) wanted.push_back(Quantity::peak_overpressure);
  std::vector<Quantity> all;
  for (const solver::QuantityFacts& part : solver::quantities) {
    if (std::ranges::any_of(wanted, [&](Quantity one) { return solver::needs_part(one, part.quantity); }))
      all.push_back(part.quantity);
  }
  const bool is_planar = problem.grid.dimensions == 1 && problem.geometry == Geometry::cartesian;
  if (!is_planar && solver::has_side(problem, BoundaryKind::open)) all.push_back(Quantity::incoming_wave);
  return all;
}

bool solver::may_be(const Boundary& boundary, BoundaryKind kind) {
  if (boundary.kind != BoundaryKind::conditional || kind == BoundaryKind::conditional)
    return boundary.kind == kind;
  return may_be(boundary.branches[0], kind) || may_be(boundary.branches[1], kind);
}

bool solver::has_side(const Problem& problem, BoundaryKind kind) {
  for (int side = 0; side < 2 * problem.grid.dimensions; ++side) {
    if (may_be(boundary_at(problem, side), kind)) return true;
  }
  return false;
}

bool solver::has_walls_inside(const Problem& problem) {
  for (int side = 0; side < 2 * problem.grid.dimensions; ++side) {
    if (bears_weight(problem, side)) return true;
  }
  return !problem.solids.empty();
}

bool solver::has_given_rates(const Sources& sources) {
  return std::ranges::any_of(sources.rates, [](const FieldFunction& rate) { return rate != nullptr; });
}

StateFunction solver::uniform_state(double rho, double p) {
  StateFunction state;
  state.rho = constant_function(rho);
  state.p = constant_function(p);
  return state;
}

double solver::largest_spacing(const Grid& grid) {
  double largest = 0;
  for (int axis = 0; axis < grid.dimensions; ++axis) largest = std::max(largest, grid.spacing(axis));
  return largest;
}

double solver::distance_to_farthest_corner(const Grid& grid, const Point& point) {
  Point away{};
  for (int axis = 0; axis < grid.dimensions; ++axis)
    away[axis] = std::max(point[axis] - grid.lower[axis], grid.upper[axis] - point[axis]);
  return distance_between(away, {});
}

std::string solver::side_name(int side) {
  return fmt::format("{}_{}", axis_names[side / 2], side % 2 == 0 ? "lower" : "upper");
}

std::string solver::describe_value(double value) {
  return std::isnan(value) ? "not a number" : fmt::format("{:.6g}", value);
}

std::string solver::describe_point(const Grid& grid, const Point& point) {
  std::string text;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const int digits = std::abs(point[axis]) < 1e4 ? 6 : 9;  // on a map
    text += fmt::format("{}{} = {:.{}g}", axis == 0 ? "" : ", ", axis_names[axis], point[axis], digits);
  }
  return text;
}

std::string solver::describe_position(const Grid& grid, const Index3& cell) {
  return describe_point(grid, grid.centre(cell));
}

}  // namespace brink
