#include "solver/explosions/checks.hpp"

#include "platform/require.hpp"
#include "solver/explosions/cloud.hpp"
#include "solver/loads/blast_scale.hpp"
#include "solver/problem.hpp"

namespace brink::solver {
namespace {

void validate_shares(const Problem& problem, const Boundary& boundary) {
  require(boundary.state.shares.size() <= problem.gases.size() + problem.tracers.size(),
          "a state has more shares than there are gases and tracers");
  for (const Boundary& branch : boundary.branches) validate_shares(problem, branch);
}

}  // namespace

void validate_cloud(const Problem& problem, const Cloud& cloud) {
  const Grid& grid = problem.grid;
  require(cloud.shape != nullptr && all_finite(cloud.shape->bounds().lower) &&
              all_finite(cloud.shape->bounds().upper),
          "a cloud needs a shape with bounds");
  require(is_positive(cloud.flame_speed), "a cloud needs a positive flame speed");
  require(!problem.deposit && problem.start_time == 0, "a cloud goes with no deposit, and is lit at time 0");
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    require(grid.spans(axis, cloud.ignition[axis]), "a cloud's ignition at {} = {} lies outside the grid",
            axis_names[axis], cloud.ignition[axis]);
  }
  require(cloud.shape->contains(cloud.ignition, 1e-6 * grid.smallest_spacing()),
          "a cloud's ignition must lie in it");
  require(problem.geometry == Geometry::cartesian || cloud.ignition[grid.dimensions - 1] == 0,
          "on this grid a cloud must be lit at radius 0; anywhere else its flame would be a ring or a shell");
  require(mass_of(problem, cloud) > 0, "a cloud has no volume inside the grid");
  for (const Burst& burst : problem.bursts) {
    require(!cloud.shape->contains(burst.at, 0),
            "a burst inside a cloud is not modelled; leave it out, and give the cloud a detonation's flame "
            "speed, of about 1,900 m/s");
  }
}

void validate_medium(const Problem& problem) {
  for (const StateFunction& state : {problem.initial, reference_state(problem)})
    validate_shares(problem, {.state = state});
  for (int side = 0; side < 2 * problem.grid.dimensions; ++side)
    validate_shares(problem, boundary_at(problem, side));
  const Medium medium = medium_of(problem);
  if (medium.slots() == 0) return;
  require(medium.needed_slots() <= most_carried,
          "a case can carry {} densities, and this needs {}: one for each tracer, gas and cloud, one for "
          "charges and two to mix gases",
          most_carried, medium.needed_slots());
  for (const OtherGas& other : problem.gases) {
    require(is_positive(other.gas.gamma - 1) && is_positive(other.gas.gas_constant),
            "the gas '{}' needs a gamma above 1 and a positive gas constant", other.name);
  }
  for (const Tracer& tracer : problem.tracers) {
    require(tracer.heat == 0 || (is_positive(tracer.heat) && is_positive(tracer.lifetime)),
            "the tracer '{}' needs a positive heat and lifetime to burn", tracer.name);
  }
  require(problem.gases.empty() || !medium.is_hot,
          "charges and clouds burn in air alone, so they go with no second gas");
  for (const Burst& blast : medium.is_hot ? blasts_of(problem) : std::vector<Burst>{}) {
    const GasState air = gas_at(problem, blast.at);
    require(is_air_in_si(air),
            "charges and clouds need air in SI units, such as rho = 1.225 and p = 101325, but rho is {:g} "
            "and p is {:g}",
            air.rho, air.p);
  }
}

void validate_scheme_for_medium(const Problem& problem) {
  if (medium_of(problem).slots() == 0) return;
  const Scheme& scheme = problem.scheme;
  const bool is_single = scheme.state == StatePrecision::fp32;
  require(scheme.order == 5, "tracers, gases, charges and clouds need order 5");
  require(is_single || scheme.precision == Precision::fp64 || scheme.precision == Precision::automatic,
          "tracers, gases, charges and clouds take only the precision fp64 or auto");
  require(!is_single || problem.grid.dimensions > 1,
          "in 1D, tracers, gases, charges and clouds need an fp64 state");
  require(problem.gases.empty() || scheme.variables == Variables::characteristic,
          "a second gas needs characteristic variables, or the pressure would ring where the gases meet");
}

}  // namespace brink::solver
