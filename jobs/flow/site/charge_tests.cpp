#include "jobs/flow/site/charge_tests.hpp"

#include "brink/explosions.hpp"
#include "geometry/solid_cells.hpp"
#include "solver/loads/blast_scale.hpp"
#include "solver/problem.hpp"

namespace brink::jobs {
namespace {

/// Around an axis, the ground is a wall at x_lower.
bool has_ground_within(const Case& site, const Point& at, double depth) {
  const Problem& problem = site.problem;
  const bool is_round = problem.geometry == Geometry::axisymmetric;
  const int up = is_round ? 0 : 2;
  if (!is_round && !site.has_ground()) return false;
  Point below = at;
  below[up] = std::max(at[up] - depth, problem.grid.lower[up]);
  return (below[up] == problem.grid.lower[up] && problem.boundaries[up][0].kind == BoundaryKind::wall) ||
         !geometry::is_in_sight(problem.grid, problem.solids, at, below);
}

/// Null if the charge is out of sight, or beyond the tests' range.
Tree tested_at(const Case& site, const Burst& charge, const Point& probe) {
  constexpr double ground_factor = 1.8;  // the usual one, from a charge in free air to one on real ground
  const Problem& problem = site.problem;
  const auto sees = [&](const Point& gas) {
    return geometry::is_in_sight(problem.grid, problem.solids, charge.at, gas);
  };
  if (std::ranges::none_of(geometry::standpoints(problem.grid, problem.solids, probe), sees)) return {};

  const double distance = solver::distance_between(charge.at, probe);
  const bool rests = has_ground_within(site, charge.at, solver::mirror_reach(problem, charge));
  const bool is_surface_burst = rests || has_ground_within(site, charge.at, distance / 4);
  const double mass = std::ldexp(charge.mass.value_or(0),
                                 std::max(solver::mirrors_near(problem, charge) - (rests ? 1 : 0), 0));
  const std::optional<MeasuredBlast> tested =
      kingery_bulmash(is_surface_burst ? mass : mass / ground_factor, distance);
  if (!tested) return {};
  return {{"burst", is_surface_burst ? "surface" : "free air"},
          {"tnt", mass},
          {"distance", distance},
          {"peak_overpressure", tested->peak_overpressure},
          {"impulse", tested->impulse},
          {"arrival", tested->arrival},
          {"reflected_peak", tested->reflected_peak},
          {"reflected_impulse", tested->reflected_impulse}};
}

}  // namespace

void add_charge_tests(const Case& site, Tree& probes) {
  const Problem& problem = site.problem;
  if (solver::symmetry_of(problem) != Geometry::spherical) return;
  for (std::size_t n = 0; n < problem.probes.size(); ++n) {
    double highest = 0;
    for (const Burst& burst : problem.bursts) {
      const Tree tested = burst.is_tnt ? tested_at(site, burst, problem.probes[n]) : Tree();
      if (tested.is_null() || tested["peak_overpressure"].number() <= highest) continue;
      highest = tested["peak_overpressure"].number();
      probes[site.probe_names[n]]["kingery_bulmash"] = tested;
    }
  }
}

}  // namespace brink::jobs
