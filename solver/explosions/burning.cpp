#include "solver/explosions/burning.hpp"

#include "solver/explosions/charge.hpp"
#include "solver/explosions/cloud.hpp"
#include "solver/loads/blast_scale.hpp"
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
  const auto steadily = [&](double heat, double lifetime, const Point& place) {
    return Burning{.heat = heat, .rate = 1 / lifetime, .per_ambient_p = 1 / gas_at(problem, place).p};
  };
  for (const Tracer& tracer : problem.tracers)
    reactions.slots.at(slot++) =
        tracer.heat != 0 ? steadily(tracer.heat, tracer.lifetime, grid.lower) : Burning{};
  for (; slot < medium.first_of_clouds; ++slot)
    reactions.slots.at(slot) = steadily(afterburn_heat, burning_time(problem, slot),
                                        std::ranges::find_if(problem.bursts, &Burst::is_tnt)->at);
  for (const Cloud& cloud : problem.clouds) {
    Burning& flame =
        reactions.slots.at(slot++) = {.heat = heat_of(cloud.fuel), .flame_speed = cloud.flame_speed};
    for (int axis = 0; axis < grid.dimensions; ++axis)
      flame.ignition[axis] = (cloud.ignition[axis] - grid.lower[axis]) / grid.spacing(axis) - 0.5;
  }
  return reactions;
}

}  // namespace brink::solver
