#include "brink/errors.hpp"
#include "brink/solver/simulation.hpp"
#include "platform/device/devices.hpp"
#include "solver/boundary/given_rates.hpp"
#include "solver/loads/memories.hpp"
#include "solver/one_pass/rough_list.hpp"
#include "solver/problem.hpp"
#include "solver/start/state_choice.hpp"
#include "solver/walls/walls.hpp"

namespace brink {
namespace {

solver::Layout largest_layout(const Problem& problem, int ranks) {
  return solver::Layout::of(solver::subdomain_of(problem, ranks, ranks - 1).block, problem.grid.dimensions,
                            solver::stencil_width(problem.scheme),
                            solver::first_state(problem) == StatePrecision::fp32,
                            solver::medium_of(problem).slots());
}

}  // namespace

double memory_needed(const Problem& problem, int ranks) {
  if (!problem.as_given) return memory_needed(with_defaults(problem), ranks);
  using namespace solver;
  const Layout layout = largest_layout(problem, ranks);
  return layout.bytes_of(States::copies * layout.variables()) + Memories::bytes_for(problem, layout) +
         GivenRates::bytes_for(problem, layout) + (has_walls_inside(problem) ? Walls::bytes_for(layout) : 0) +
         (layout.is_single ? RoughList::bytes_for(layout) : 0);
}

void require_room(const Problem& problem, const Execution& execution) {
  if (!problem.as_given) {
    require_room(with_defaults(problem), execution);
    return;
  }
  try {
    require_memory(execution.device, memory_needed(problem, execution.ranks.size()), "this grid",
                   "use fewer cells, or ranks on more devices", execution.ranks);
  } catch (const InputError& error) {
    throw CapacityError(error.what());
  }
  const solver::Layout layout = largest_layout(problem, execution.ranks.size());
  if (layout.is_single && layout.variables() * layout.size >= solver::RoughList::most_places)
    throw CapacityError("one rank cannot hold this many cells in FP32; use more ranks, or 'state: fp64'");
}

}  // namespace brink
