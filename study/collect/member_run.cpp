#include "study/collect/member_run.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "brink/errors.hpp"

namespace brink::study {
namespace {

/// Goes on to about 85% of the end time. It stops at whole steps, because stopping at a time would shorten
/// one and so change the result.
void advance_to_near_the_end(Simulation& simulation, double end) {
  for (Index steps = 1; !simulation.finished() && simulation.time() < 0.8 * end;) {
    const double before = simulation.time();
    simulation.advance(end, simulation.steps() + steps);
    const double dt = (simulation.time() - before) / static_cast<double>(steps);
    const double steps_left = (0.9 * end - simulation.time()) / dt;
    // A blast's steps lengthen quickly, so each stretch is cautious.
    steps = static_cast<Index>(std::clamp(steps_left / 2, 1.0, 3 * static_cast<double>(simulation.steps())));
  }
}

void note_rise(const Field& earlier, const Field& last, Member& member) {
  const double floor = std::reduce(earlier.values.begin(), earlier.values.end(), HUGE_VAL,
                                   [](double a, double b) { return std::fmin(a, b); });
  double from = INFINITY;
  double to = -from;
  for (std::size_t cell = 0; cell < last.values.size(); ++cell) {
    const double before = earlier.values[cell];
    const double after = last.values[cell];
    if (!(after - before > std::max(0.05 * (after - floor), 1e-9 * after))) continue;
    from = std::min(from, before);
    to = std::max(to, after);
  }
  if (from >= to) return;
  member.rose_from = from;
  member.rose_to = to;
}

}  // namespace

Field solve_member(const Problem& problem, Quantity quantity, const Execution& execution, Member& member) {
  try {
    Simulation simulation(problem, execution);
    Field earlier;
    if (only_rises(quantity)) {
      advance_to_near_the_end(simulation, problem.time.end);
      earlier = simulation.field(quantity);
    }
    simulation.advance();
    Field last = simulation.field(quantity);
    if (only_rises(quantity)) note_rise(earlier, last, member);
    if (quantity == Quantity::arrival) {
      const Field solid = simulation.field(Quantity::solid);
      for (std::size_t cell = 0; cell < last.values.size(); ++cell) {
        if (std::isnan(last.values[cell]) && solid.values[cell] == 0) last.values[cell] = simulation.time();
      }
    }
    if (simulation.time() < problem.time.end) member.stopped_at = simulation.time();
    member.steps = simulation.steps();
    return last;
  } catch (const NumericalError& error) {
    member.failure = error.what();
    return {};
  }
}

}  // namespace brink::study
