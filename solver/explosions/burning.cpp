#include "solver/explosions/burning.hpp"

#include "solver/explosions/charge.hpp"
#include "solver/explosions/cloud.hpp"
#include "solver/problem.hpp"

namespace brink::solver {

Reactions reactions_of(const Problem& problem, const Block& block) {
  constexpr double cells_in_a_flame = 2.5;  // a thinner one burns in pulses, which ring
  const Grid& grid = problem.grid;
  const Medium medium = medium_of(problem);
  Reactions reactions{.has_gases = medium.gas_count > 0,
                      .offset = block.offset,
                      .flame_thickness = cells_in_a_flame * largest_spacing(grid)};
  for (int axis = 0; axis < grid.dimensions; ++axis) reactions.spacing[axis] = grid.spacing(axis);
  int slot = medium.gas_count;
  for (const Tracer& tracer : problem.tracers)
    reactions.slots.at(slot++) = {.heat = tracer.heat, .rate = tracer.heat != 0 ? 1 / tracer.lifetime : 0};
  for (; slot < medium.first_of_clouds; ++slot)
    reactions.slots.at(slot) = {.heat = afterburn_heat, .rate = 1 / burning_time(problem, slot)};
  for (const Cloud& cloud : problem.clouds) {
    Burning& flame =
        reactions.slots.at(slot++) = {.heat = heat_of(cloud.fuel), .flame_speed = cloud.flame_speed};
    for (int axis = 0; axis < grid.dimensions; ++axis)
      flame.ignition[axis] = (cloud.ignition[axis] - grid.lower[axis]) / grid.spacing(axis) - 0.5;
  }
  return reactions;
}

}  // namespace brink::solver
