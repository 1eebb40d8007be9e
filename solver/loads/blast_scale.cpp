#include "solver/loads/blast_scale.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/solid_cells.hpp"
#include "platform/require.hpp"
#include "solver/domain/geometry.hpp"
#include "solver/domain/places.hpp"
#include "solver/physics/given_states.hpp"
#include "solver/problem.hpp"

namespace brink::solver {
namespace {

int axes_of(Geometry symmetry) {
  if (symmetry == Geometry::cartesian) return 1;
  return symmetry == Geometry::cylindrical ? 2 : 3;
}

/// A state may be anything inside a solid, so it may not be physical.
GasState gas_at(const Problem& problem, const Point& point) {
  return state_at(problem, reference_state(problem), cell_holding(problem.grid, point));
}

double volume_of_grid(const Problem& problem) {
  const Grid& grid = problem.grid;
  const int last = grid.dimensions - 1;
  double volume = volume_between(problem.geometry, grid.lower[last], grid.upper[last]);
  for (int axis = 0; axis < last; ++axis) volume *= grid.upper[axis] - grid.lower[axis];
  return volume;
}

/// Roughly, far from a blast of that length, and as a share of the ambient pressure.
double peak_in_the_open(Geometry symmetry, double length, double distance) {
  return 0.2 * std::pow(length / distance, 0.5 * (axes_of(symmetry) - 1));
}

}  // namespace

Geometry symmetry_of(const Problem& problem) {
  if (problem.geometry == Geometry::axisymmetric || problem.grid.dimensions == 3) return Geometry::spherical;
  return problem.grid.dimensions == 2 ? Geometry::cylindrical : problem.geometry;
}

std::vector<Burst> blasts_of(const Problem& problem) {
  if (!problem.deposit) return problem.bursts;
  const Deposit& deposit = *problem.deposit;
  const bool is_a_ring =
      problem.geometry != Geometry::cartesian && deposit.at[problem.grid.dimensions - 1] != 0;
  if (is_a_ring || deposit.energy == 0) return {};
  return {{.energy = deposit.energy, .at = deposit.at, .radius = deposit.radius}};
}

double blast_length(Geometry symmetry, double energy, double p) {
  return std::pow((symmetry == Geometry::cartesian ? 0.5 : 1) * energy / p, 1.0 / axes_of(symmetry));
}

int mirrors_near(const Problem& problem, const Burst& burst) {
  const Grid& grid = problem.grid;
  const double reach = blast_length(symmetry_of(problem), burst.energy, gas_at(problem, burst.at).p) / 40;
  const auto is_walled = [&](int side) {
    const int axis = side / 2;
    Point beyond = burst.at;
    beyond[axis] += outward(side) * reach;
    if (!grid.spans(axis, beyond[axis]) && boundary_at(problem, side).kind == BoundaryKind::wall) return true;
    beyond[axis] = std::clamp(beyond[axis], grid.lower[axis], grid.upper[axis]);
    return !geometry::is_in_sight(grid, problem.solids, burst.at, beyond);
  };
  const int flat_axes = grid.dimensions - (problem.geometry == Geometry::cartesian ? 0 : 1);
  int on_sides = 0;
  bool has_solid = false;
  for (int axis = 0; axis < flat_axes && std::isfinite(reach); ++axis) {
    if (!is_walled(2 * axis) && !is_walled(2 * axis + 1)) continue;
    const bool is_at_side =
        std::min(burst.at[axis] - grid.lower[axis], grid.upper[axis] - burst.at[axis]) < reach;
    on_sides += is_at_side ? 1 : 0;
    has_solid = has_solid || !is_at_side;
  }
  return on_sides + (has_solid ? 1 : 0);  // a slope blocks several axes, but is one mirror
}

std::optional<ShortestBlast> shortest_blast(const Problem& problem) {
  std::optional<ShortestBlast> shortest;
  const std::vector<Burst> blasts = blasts_of(problem);
  for (std::size_t n = 0; n < blasts.size(); ++n) {
    const double length =
        blast_length(symmetry_of(problem), std::ldexp(blasts[n].energy, mirrors_near(problem, blasts[n])),
                     gas_at(problem, blasts[n].at).p);
    if (is_positive(length) && (!shortest || length < shortest->length)) shortest = {n, length};
  }
  return shortest;
}

double recovery_resolution(const Problem& problem) {
  const std::optional<ShortestBlast> shortest = shortest_blast(problem);
  if (!shortest) return 0;
  const double stretch = std::array{6.0, 1.4, 1.0}.at(axes_of(symmetry_of(problem)) - 1);
  const double length = std::max(stretch * shortest->length, blasts_of(problem)[shortest->number].radius);
  return length / largest_spacing(problem.grid);
}

bool is_blast(const Problem& problem) {
  if (!problem.bursts.empty() || problem.deposit) return true;
  return problem.ambient && !has_given_rates(problem.sources) && problem.sources.gravity == Point{} &&
         !has_side(problem, BoundaryKind::state) && !has_side(problem, BoundaryKind::pressure) &&
         gas_at(problem, problem.grid.lower).velocity == Point{};
}

LoadRange usual_range(const Problem& problem, Quantity quantity) {
  constexpr double lacking = 0.1;
  constexpr double pulse_cells = 30;
  const Recovery recovery{.order = problem.scheme.order, .resolution = recovery_resolution(problem)};
  if (quantity == Quantity::peak_overpressure && is_blast(problem)) return recovery.peak(1, lacking);
  if (quantity == Quantity::impulse && is_blast(problem))
    return recovery.impulse(1, [] { return pulse_cells; });
  return {1, 1};
}

double farthest_strength(const Problem& problem) {
  double least = HUGE_VAL;
  for (const Burst& burst : blasts_of(problem)) {
    const double p = gas_at(problem, burst.at).p;
    const Geometry symmetry = symmetry_of(problem);
    const double length = blast_length(symmetry, 2 * burst.energy, p);
    // A large, gentle vessel sends out less than its energy would from a point.
    const double gentleness = std::min(1.0, std::pow(length / burst.radius, axes_of(symmetry) - 1));
    least = std::min(
        least,
        gentleness * peak_in_the_open(symmetry, length, distance_to_farthest_corner(problem.grid, burst.at)));
  }
  return least;
}

Settling settling_of(const Problem& problem) {
  const Grid& grid = problem.grid;
  const std::vector<Burst> blasts = blasts_of(problem);
  const Geometry symmetry = symmetry_of(problem);
  const GasState gas = gas_at(problem, blasts.empty() ? grid.lower : blasts.front().at);
  double energy = 0;
  double way = blasts.empty() ? distance_between(grid.lower, grid.upper) : 0;
  for (const Burst& burst : blasts) {
    energy += burst.energy;
    way = std::max(way, distance_to_farthest_corner(grid, burst.at));
  }
  const double gamma = problem.gas.gamma;
  const double sound = std::sqrt(gamma * (gas.p + (gamma - 1) * energy / volume_of_grid(problem)) / gas.rho);
  const double length = std::min(blast_length(symmetry, 2 * energy, gas.p), way);
  // The negative phase takes about 1.2 lengths to pass, and a coarse grid draws it out.
  const double quiet_way = std::max({1.5 * length, 0.25 * way, 8 * largest_spacing(grid)});
  const double faintest = 0.01 * gas.p * peak_in_the_open(symmetry, length, way);
  const double crossings = has_way_out(problem) ? 10 : 6;
  return {.faintest = blasts.empty() ? 1e-6 * gas.p : faintest,
          .quiet_time = quiet_way / sound,
          .likely_end = (1.4 * way + quiet_way) / sound,
          .latest_end = (crossings * way + 2 * quiet_way) / sound,
          .sound = sound};
}

}  // namespace brink::solver

namespace brink {

std::optional<double> resolution_of(const Problem& problem) {
  const auto shortest = solver::shortest_blast(problem);
  if (!shortest) return {};
  return shortest->length / solver::largest_spacing(problem.grid);
}

TimeSettings until_loads_settle(const Problem& problem) {
  TimeSettings time = problem.time;
  time.end = solver::settling_of(problem).latest_end;
  require(is_positive(time.end), "the gas around the burst needs a positive rho and p");
  time.stops_once_settled = true;
  return time;
}

}  // namespace brink
