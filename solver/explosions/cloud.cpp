#include "solver/explosions/cloud.hpp"

#include <cmath>
#include <numeric>

#include "geometry/vectors.hpp"
#include "solver/domain/geometry.hpp"
#include "solver/domain/places.hpp"
#include "solver/loads/blast_scale.hpp"
#include "solver/problem.hpp"
#include "solver/state/stored_cell.hpp"

namespace brink::solver {
namespace {

/// The volume of a cloud within a box, from so many samples along each axis. That of a box is exact.
double volume_within(const Problem& problem, const Cloud& cloud, Shape::Bounds box, Index samples) {
  const int dimensions = problem.grid.dimensions;
  const Shape::Bounds whole = cloud.shape->bounds();
  Block parts;
  Point width{};
  for (int axis = 0; axis < dimensions; ++axis) {
    box.lower[axis] = std::max(box.lower[axis], whole.lower[axis]);
    box.upper[axis] = std::min(box.upper[axis], whole.upper[axis]);
    if (box.lower[axis] >= box.upper[axis]) return 0;
  }
  if (cloud.shape->cover(box) == Shape::Cover::all) samples = 1;
  for (int axis = 0; axis < dimensions; ++axis) {
    parts.cells[axis] = samples;
    width[axis] = (box.upper[axis] - box.lower[axis]) / static_cast<double>(samples);
  }
  double sum = 0;
  for (Index n = 0; n < parts.size(); ++n) {
    Point middle{};
    double volume = 1;
    for (int axis = 0; axis < dimensions; ++axis) {
      const double lower = box.lower[axis] + static_cast<double>(parts.cell(n)[axis]) * width[axis];
      middle[axis] = lower + width[axis] / 2;
      volume *=
          axis == dimensions - 1 ? volume_between(problem.geometry, lower, lower + width[axis]) : width[axis];
    }
    if (cloud.shape->contains(middle, 0)) sum += volume;
  }
  return sum;
}

/// A cut cell's gas may lie to one side of it, so that is in the cloud wholly or not at all.
double share_of_cell(const Domain& domain, const Cloud& cloud, const Index3& cell) {
  const Problem& problem = domain.problem;
  const Grid& grid = problem.grid;
  const Index3 own = domain.subdomain.in_block(cell);
  const GasVolume* const cut = domain.solids.kind(own).is_cut() ? domain.solids.volume(own) : nullptr;
  Point gas = grid.centre(cell);
  Shape::Bounds box{gas, gas};
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    box.lower[axis] -= grid.spacing(axis) / 2;
    box.upper[axis] += grid.spacing(axis) / 2;
    if (cut != nullptr) gas[axis] += cut->inner[axis] * grid.spacing(axis);
  }
  const double share = volume_within(problem, cloud, box, 6) / volume_of(grid, problem.geometry, cell);
  if (cut == nullptr || cut->is_whole) return share > 1 - 1e-9 ? 1 : share;
  return cloud.shape->contains(gas, 0) ? 1 : 0;
}

void add_cloud(const Domain& domain, std::size_t number, Numbers state) {
  const Cloud& cloud = domain.problem.clouds[number];
  const Grid& grid = domain.problem.grid;
  const Layout& layout = domain.layout();
  const Medium& medium = domain.medium;
  const Shape::Bounds bounds = bounds_on(grid, cloud);
  const Block box = cells_between(grid, bounds.lower, bounds.upper).overlap(domain.subdomain.block);
  std::vector<std::vector<double>> values(layout.variables());
  for (int v = 0; v < layout.variables(); ++v) values[v] = domain.read(box, state + v * layout.size);

#pragma omp parallel for schedule(dynamic, 256)
  for (Index n = 0; n < box.size(); ++n) {
    if (std::isnan(values[0][n])) continue;
    std::array<double, most_variables> cell{};
    for (int v = 0; v < layout.variables(); ++v) cell[v] = values[v][n];
    GasState gas = gas_in_cell(layout, medium, cell.data());
    const double free = 1 - std::reduce(gas.shares.begin() + medium.first_of_clouds, gas.shares.end());
    const double share = std::min(share_of_cell(domain, cloud, box.cell(n)), free);
    if (share < 1e-9) continue;
    const double of_mixture = share * facts_of(cloud.fuel).density;
    gas.rho *= 1 - share + of_mixture;
    gas.shares.at(medium.first_of_clouds + number) = of_mixture / (1 - share + of_mixture);
    cell = stored_cell_of(layout, medium, gas);
    for (int v = 0; v < layout.variables(); ++v) values[v][n] = cell[v];
  }
  for (int v = 0; v < layout.variables(); ++v) domain.write(box, values[v], state + v * layout.size);
}

}  // namespace

/// The first three are from Cantera's chemical equilibrium, with the data of GRI-Mech 3.0.
FuelFacts facts_of(Fuel fuel) {
  switch (fuel) {
    case Fuel::hydrogen: return {0.725, 0.0284, 7.11, 120e6};
    case Fuel::methane: return {0.958, 0.0550, 7.78, 50.0e6};
    case Fuel::propane: return {1.021, 0.0601, 8.25, 46.3e6};
  }
  throw InputError("a cloud's fuel is not a known one");
}

double heat_of(Fuel fuel) {
  const FuelFacts facts = facts_of(fuel);
  const HotAir<double> air(Gas{}.gamma, true);
  const auto enthalpy = [&](double p_over_rho) { return air.energy_at(p_over_rho) + p_over_rho; };
  const double unburnt = 101325 / (1.225 * facts.density);
  return enthalpy(facts.expansion * unburnt) - enthalpy(unburnt);
}

Shape::Bounds bounds_on(const Grid& grid, const Cloud& cloud) {
  const Shape::Bounds whole = cloud.shape->bounds();
  Shape::Bounds bounds;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    bounds.lower[axis] = std::clamp(whole.lower[axis], grid.lower[axis], grid.upper[axis]);
    bounds.upper[axis] = std::clamp(whole.upper[axis], grid.lower[axis], grid.upper[axis]);
  }
  return bounds;
}

double mass_of(const Problem& problem, const Cloud& cloud) {
  const Index samples = std::array<Index, 3>{64, 128, 32}.at(problem.grid.dimensions - 1);
  const double air = gas_at(problem, cloud.ignition).rho;
  return air * facts_of(cloud.fuel).density *
         volume_within(problem, cloud, bounds_on(problem.grid, cloud), samples);
}

double crossing_time_of(const Grid& grid, const Cloud& cloud) {
  const Shape::Bounds bounds = bounds_on(grid, cloud);
  return distance_to_farthest_corner(
             {.dimensions = grid.dimensions, .lower = bounds.lower, .upper = bounds.upper}, cloud.ignition) /
         cloud.flame_speed;
}

void add_clouds(const Domain& domain, Numbers state) {
  for (std::size_t n = 0; n < domain.problem.clouds.size(); ++n) add_cloud(domain, n, state);
}

}  // namespace brink::solver
