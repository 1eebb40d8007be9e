#include "study/collect/member_run.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "brink/errors.hpp"
#include "solver/problem.hpp"
#include "solver/scheme/face_rules.hpp"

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

/// A load that is on its way doubles where it meets a wall. The first may be the ground, which it has met.
double reflection_of(const Problem& problem, Quantity quantity) {
  int walls = 0;
  for (int side = 0; side < 2 * problem.grid.dimensions; ++side)
    walls += solver::may_be(solver::boundary_at(problem, side), BoundaryKind::wall) ? 1 : 0;
  return solver::is_load(quantity) && (walls > 1 || !problem.solids.empty()) ? 2 : 1;
}

void note_rise(const Field& earlier, const Field& last, double reflection, Member& member) {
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
  member.rose_to = reflection * to;
}

/// A cell that no front has reached has the end as its arrival.
Field field_of(const Simulation& simulation, Quantity quantity) {
  Field field = simulation.field(quantity);
  if (quantity != Quantity::arrival) return field;
  const Field solid = simulation.field(Quantity::solid);
  for (std::size_t cell = 0; cell < field.values.size(); ++cell) {
    if (std::isnan(field.values[cell]) && solid.values[cell] == 0) field.values[cell] = simulation.time();
  }
  return field;
}

Field as_field(std::vector<double> numbers) {
  const Grid line{.cells = {std::ssize(numbers), 1, 1}};
  return {.grid = line, .block = line.whole(), .values = std::move(numbers)};
}

bool is_watched(const Harvest* harvest) {
  const Quantity quantity = harvest->quantity.value_or(Quantity::rho);
  return harvest->halvings == 0 && (solver::only_rises(quantity) || quantity == Quantity::duration);
}

/// Of the watched harvests. They are empty if the loads have settled by then.
std::vector<Field> fields_near_the_end(Problem problem, Simulation& simulation,
                                       std::span<Harvest* const> harvests, const Execution& execution) {
  std::vector<Field> fields(harvests.size());
  if (std::ranges::none_of(harvests, is_watched)) return fields;
  // Bursts that come onto the grid so late must be followed again.
  std::optional<Simulation> shorter;
  if (!problem.bursts.empty() && simulation.time() > 0.9 * problem.time.end) {
    problem.time.end *= 0.85;
    shorter.emplace(problem, execution);
  } else {
    advance_to_near_the_end(simulation, problem.time.end);
  }
  if (problem.time.stops_once_settled && simulation.has_settled()) return fields;
  for (std::size_t n = 0; n < fields.size(); ++n) {
    if (is_watched(harvests[n]))
      fields[n] = (shorter ? *shorter : simulation).field(harvests[n]->quantity.value_or(Quantity::rho));
  }
  return fields;
}

std::vector<Field> solve(const Problem& problem, Index number, std::span<Harvest* const> harvests,
                         const Summarise& summarise, const Execution& execution) {
  Simulation simulation(problem, execution);
  const MemberStart start{simulation.time(), problem.keeps_history ? simulation.totals() : Totals{}};
  std::vector<Field> fields = fields_near_the_end(problem, simulation, harvests, execution);
  simulation.advance();
  for (std::size_t n = 0; n < fields.size(); ++n) {
    Member& member = harvests[n]->ensemble.members[number];
    const std::optional<Quantity> quantity = harvests[n]->quantity;
    Field last = quantity ? field_of(simulation, *quantity) : as_field(summarise(member, simulation, start));
    if (quantity && !fields[n].values.empty() && !simulation.has_settled())
      note_rise(fields[n], last, reflection_of(problem, *quantity), member);
    if (!simulation.reached_the_end()) member.stopped_at = simulation.time();
    member.steps = simulation.steps();
    fields[n] = std::move(last);
  }
  return fields;
}

}  // namespace

Problem coarsened(Problem problem, int halvings) {
  const Index fewest = solver::stencil_width(problem.scheme);
  for (; halvings > 0; --halvings) {
    double least_growth = 2;
    for (int axis = 0; axis < problem.grid.dimensions; ++axis) {
      Index& cells = problem.grid.cells[axis];
      const Index half = std::max((cells + 1) / 2, std::min(cells, fewest));
      least_growth = std::min(least_growth, static_cast<double>(cells) / static_cast<double>(half));
      cells = half;
    }
    if (problem.time.dt) *problem.time.dt *= least_growth;
  }
  return problem;
}

// NOLINTNEXTLINE(misc-no-recursion): once at most
std::vector<Field> solve_member(Problem problem, Index number, std::span<Harvest* const> harvests,
                                const Summarise& summarise, const Execution& execution) {
  problem.wanted.clear();
  problem.keeps_history = problem.history_has_totals = false;
  for (const Harvest* const harvest : harvests) {
    if (harvest->quantity) problem.wanted.push_back(*harvest->quantity);
    problem.keeps_history = problem.keeps_history || !harvest->quantity;
  }
  if (!problem.keeps_history) problem.probes.clear();
  std::string failure;
  try {
    return solve(problem, number, harvests, summarise, execution);
  } catch (const NumericalError& error) {
    failure = error.what();
  } catch (const CapacityError&) {
    throw;
  } catch (const InputError& error) {
    if (harvests.front()->halvings == 0) throw;
    // Larger cells may bury a probe, which must not cost the fields their run. The numbers come last.
    if (harvests.size() > 1 && !harvests.back()->quantity) {
      harvests.back()->ensemble.members[number].failure = error.what();
      std::vector<Field> fields =
          solve_member(problem, number, harvests.first(harvests.size() - 1), summarise, execution);
      fields.emplace_back();
      return fields;
    }
    failure = error.what();
  }
  for (Harvest* const harvest : harvests) harvest->ensemble.members[number].failure = failure;
  return std::vector<Field>(harvests.size());
}

}  // namespace brink::study
