#include "solver/loads/blast_scale.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/solid_cells.hpp"
#include "platform/require.hpp"
#include "solver/domain/geometry.hpp"
#include "solver/domain/places.hpp"
#include "solver/explosions/charge.hpp"
#include "solver/explosions/cloud.hpp"
#include "solver/physics/given_states.hpp"
#include "solver/problem.hpp"

namespace brink::solver {
namespace {

int axes_of(Geometry symmetry) {
  if (symmetry == Geometry::cartesian) return 1;
  return symmetry == Geometry::cylindrical ? 2 : 3;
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

/// A flame's loads depend on the last of its cloud, which it has pushed into a thin shell. So it needs finer
/// cells than a burst of its energy.
constexpr double share_for_a_flame = 0.4;

double length_of(const Problem& problem, const Burst& blast) {
  return blast_length(symmetry_of(problem), std::ldexp(blast.energy, mirrors_near(problem, blast)),
                      gas_at(problem, blast.at).p);
}

/// About the radius of a burst's ball.
double width_of(const Problem& problem, const Burst& burst) {
  if (!burst.mass) return 0;
  return std::max(burst.radius, radius_holding(symmetry_of(problem), burst.volume));
}

}  // namespace

GasState gas_at(const Problem& problem, const Point& point) {
  return state_at(problem, reference_state(problem), cell_holding(problem.grid, point));
}

Geometry symmetry_of(const Problem& problem) {
  if (problem.geometry == Geometry::axisymmetric || problem.grid.dimensions == 3) return Geometry::spherical;
  return problem.grid.dimensions == 2 ? Geometry::cylindrical : problem.geometry;
}

std::vector<Burst> blasts_of(const Problem& problem) {
  std::vector<Burst> blasts = problem.bursts;
  if (const auto& deposit = problem.deposit) {
    const bool is_a_ring =
        problem.geometry != Geometry::cartesian && deposit->at[problem.grid.dimensions - 1] != 0;
    if (!is_a_ring && deposit->energy != 0)
      blasts.push_back({.energy = deposit->energy, .at = deposit->at, .mass = 0, .radius = deposit->radius});
  }
  for (const Cloud& cloud : problem.clouds)
    blasts.push_back({.energy = heat_of(cloud.fuel) * mass_of(problem, cloud), .at = cloud.ignition});
  return blasts;
}

double blast_length(Geometry symmetry, double energy, double p) {
  return std::pow((symmetry == Geometry::cartesian ? 0.5 : 1) * energy / p, 1.0 / axes_of(symmetry));
}

double mirror_reach(const Problem& problem, const Burst& burst) {
  return blast_length(symmetry_of(problem), burst.energy, gas_at(problem, burst.at).p) / 40;
}

int mirrors_near(const Problem& problem, const Burst& burst) {
  const Grid& grid = problem.grid;
  const double reach = mirror_reach(problem, burst);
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
    const bool is_cloud = n + problem.clouds.size() >= blasts.size();
    const double length = (is_cloud ? share_for_a_flame : 1) * length_of(problem, blasts[n]);
    if (is_positive(length) && (!shortest || length < shortest->length)) shortest = {n, length};
  }
  return shortest;
}

double recovery_resolution(const Problem& problem) {
  const std::optional<ShortestBlast> shortest = shortest_blast(problem);
  if (!shortest) return 0;
  const double stretch = std::array{6.0, 1.4, 1.0}.at(axes_of(symmetry_of(problem)) - 1);
  const double length =
      std::max(stretch * shortest->length, width_of(problem, blasts_of(problem)[shortest->number]));
  return length / largest_spacing(problem.grid);
}

double flame_doubt(const Problem& problem) {
  const std::vector<Burst> blasts = blasts_of(problem);
  double most = 0;
  for (const Burst& cloud : std::span(blasts).last(problem.clouds.size()))
    most = std::max(most, largest_spacing(problem.grid) / (share_for_a_flame * length_of(problem, cloud)));
  return std::min(1.5 * std::sqrt(most), 1.0);
}

bool is_blast(const Problem& problem) {
  if (releases_energy(problem)) return true;
  return problem.ambient && !has_given_rates(problem.sources) && problem.sources.gravity == Point{} &&
         !has_side(problem, BoundaryKind::state) && !has_side(problem, BoundaryKind::pressure) &&
         gas_at(problem, problem.grid.lower).velocity == Point{};
}

LoadRange usual_range(const Problem& problem, Quantity quantity) {
  constexpr double lacking = 0.1;
  constexpr double pulse_cells = 30;
  const Recovery recovery{.order = problem.scheme.order,
                          .resolution = recovery_resolution(problem),
                          .flame_doubt = flame_doubt(problem)};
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
    const double gentleness =
        std::min(1.0, std::pow(length / width_of(problem, burst), axes_of(symmetry) - 1));
    least = std::min(
        least,
        gentleness * peak_in_the_open(symmetry, length, distance_to_farthest_corner(problem.grid, burst.at)));
  }
  // A slow flame's pressure goes with the square of its speed.
  for (const Cloud& cloud : problem.clouds)
    least *= std::min(1.0, 2 * square(cloud.flame_speed /
                                      sound_speed_of(gas_at(problem, cloud.ignition), problem.gas.gamma)));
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
  double burning = 0;
  for (const Cloud& cloud : problem.clouds) burning = std::max(burning, crossing_time_of(grid, cloud));
  // In a tube, a cloud swells to eight times its length.
  double last_heat = 8 * burning;
  const Medium medium = medium_of(problem);
  for (int slot = medium.first_of_charges; slot < medium.first_of_clouds; ++slot)
    last_heat = std::max(last_heat, 5 * burning_time(problem, slot));
  return {.faintest = blasts.empty() ? 1e-6 * gas.p : faintest,
          .quiet_time = quiet_way / sound,
          .likely_end = (1.4 * way + quiet_way) / sound + burning,
          .latest_end = (crossings * way + 2 * quiet_way) / sound + last_heat,
          .burning_time = burning,
          .noisy_from = medium.is_hot ? 2 * burning + way / sound_speed_of(gas, gamma) : HUGE_VAL,
          .noise = std::max(faintest, burning > 0 ? 0.02 * gas.p : 10 * faintest),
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
