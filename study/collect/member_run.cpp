#include "study/collect/member_run.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "brink/errors.hpp"
#include "solver/problem.hpp"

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

void note_rise(const std::vector<double>& earlier, const std::vector<double>& last, double reflection,
               Member& member) {
  const double floor = std::reduce(earlier.begin(), earlier.end(), HUGE_VAL,
                                   [](double a, double b) { return std::fmin(a, b); });
  double from = INFINITY;
  double to = -from;
  for (std::size_t cell = 0; cell < last.size(); ++cell) {
    const double before = earlier[cell];
    const double after = last[cell];
    if (!(after - before > std::max(0.05 * (after - floor), 1e-9 * after))) continue;
    from = std::min(from, before);
    to = std::max(to, after);
  }
  if (from >= to) return;
  member.rose_from = from;
  member.rose_to = reflection * to;
}

/// A layer at a time, so that no rank holds more than the sites.
std::vector<double> values_at(const GridSites& sites, const Simulation& simulation, Quantity quantity,
                              const Communicator& ranks) {
  if (!sites.cells && ranks.size() == 1) return simulation.field(quantity).values;
  const Block whole = sites.grid.whole();
  std::vector<double> values(sites.count());
  for (Index site = 0; site < sites.count();) {
    const Index z = whole.cell(sites.cell_of(site))[2];
    const Field layer = simulation.layer(quantity, z);
    for (const Index end = sites.site_from(whole.number({0, 0, z + 1})); site < end; ++site) {
      const Index3 cell = whole.cell(sites.cell_of(site));
      if (layer.block.contains(cell)) values[site] = layer.values[layer.block.number(cell)];
    }
  }
  ranks.sum(values);
  return values;
}

std::vector<double> field_of(const Harvest& harvest, const Simulation& simulation,
                             const Communicator& ranks) {
  const auto read = [&](Quantity quantity) {
    return values_at(harvest.ensemble->sites, simulation, quantity, ranks);
  };
  if (harvest.kind == Harvest::Kind::clipping) {
    std::vector<double> shares = read(Quantity::peak_p);
    std::ranges::transform(shares, read(Quantity::p), shares.begin(), std::minus());
    std::ranges::transform(shares, read(Quantity::overpressure), shares.begin(), std::plus());
    std::ranges::transform(
        shares, read(Quantity::peak_overpressure), shares.begin(),
        [](double highest, double peak) { return peak == 0 ? 0 : std::clamp(1 - highest / peak, 0.0, 1.0); });
    return shares;
  }
  std::vector<double> values = read(harvest.quantity);
  if (harvest.quantity != Quantity::arrival) return values;
  // A cell that no front has reached has the end as its arrival.
  std::ranges::transform(values, read(Quantity::solid), values.begin(), [&](double arrival, double solid) {
    return std::isnan(arrival) && solid == 0 ? simulation.time() : arrival;
  });
  return values;
}

bool may_still_rise(const Harvest* harvest) {
  return harvest->kind == Harvest::Kind::field &&
         (solver::only_rises(harvest->quantity) || harvest->quantity == Quantity::duration);
}

/// Of the harvests that may still rise. They are empty if the loads have settled by then.
std::vector<std::vector<double>> fields_near_the_end(Problem problem, Simulation& simulation,
                                                     std::span<Harvest* const> harvests,
                                                     const Execution& execution) {
  std::vector<std::vector<double>> fields(harvests.size());
  if (std::ranges::none_of(harvests, may_still_rise)) return fields;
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
    if (may_still_rise(harvests[n]))
      fields[n] = values_at(harvests[n]->ensemble->sites, shorter ? *shorter : simulation,
                            harvests[n]->quantity, execution.ranks);
  }
  return fields;
}

std::vector<Field> solve(const Problem& problem, int level, Index number, std::span<Harvest* const> harvests,
                         const Summarise& summarise, const Execution& execution) {
  Simulation simulation(problem, execution);
  const MemberStart start{simulation.time(), problem.keeps_history ? simulation.totals() : Totals{}};
  // A stored run may later serve as a coarse member, so that grid is watched too.
  const std::vector<std::vector<double>> earlier =
      fields_near_the_end(problem, simulation, harvests.first(level <= 1 ? harvests.size() : 0), execution);
  simulation.advance();
  std::vector<Field> fields;
  for (std::size_t n = 0; n < harvests.size(); ++n) {
    const Harvest& harvest = *harvests[n];
    Member& member = harvest.ensemble->members[number];
    std::vector<double> values = harvest.kind == Harvest::Kind::numbers
                                     ? summarise(member, simulation, start, execution.ranks)
                                     : field_of(harvest, simulation, execution.ranks);
    if (n < earlier.size() && !earlier[n].empty() && !simulation.has_settled())
      note_rise(earlier[n], values, reflection_of(problem, harvest.quantity), member);
    if (!simulation.reached_the_end()) member.stopped_at = simulation.time();
    member.steps = simulation.steps();
    const Grid grid = harvest.stored_grid(std::ssize(values));
    fields.push_back({.grid = grid, .block = grid.whole(), .values = std::move(values)});
  }
  return fields;
}

}  // namespace

Grid Harvest::stored_grid(Index values) const {
  return kind == Kind::numbers || ensemble->sites.cells ? Grid{.cells = {values, 1, 1}}
                                                        : ensemble->sites.grid;
}

// NOLINTNEXTLINE(misc-no-recursion): once at most
std::vector<Field> solve_member(Problem problem, int level, Index number, std::span<Harvest* const> harvests,
                                const Summarise& summarise, const Execution& execution) {
  problem.wanted.clear();
  problem.keeps_history = problem.history_has_totals = false;
  for (const Harvest* const harvest : harvests) {
    switch (harvest->kind) {
      case Harvest::Kind::field: problem.wanted.push_back(harvest->quantity); break;
      case Harvest::Kind::clipping:
        problem.wanted.insert(problem.wanted.end(), {Quantity::peak_overpressure, Quantity::peak_p});
        break;
      case Harvest::Kind::numbers: problem.keeps_history = true; break;
    }
  }
  if (!problem.keeps_history) problem.probes.clear();
  std::string failure;
  try {
    return solve(problem, level, number, harvests, summarise, execution);
  } catch (const NumericalError& error) {
    failure = error.what();
  } catch (const CapacityError&) {
    throw;
  } catch (const InputError& error) {
    if (level == 0) throw;
    // Larger cells may bury a probe, which must not cost the fields their run. The numbers come last.
    if (harvests.size() > 1 && harvests.back()->kind == Harvest::Kind::numbers) {
      harvests.back()->ensemble->members[number].failure = error.what();
      std::vector<Field> fields =
          solve_member(problem, level, number, harvests.first(harvests.size() - 1), summarise, execution);
      fields.emplace_back();
      return fields;
    }
    failure = error.what();
  }
  for (Harvest* const harvest : harvests) harvest->ensemble->members[number].failure = failure;
  return std::vector<Field>(harvests.size());
}

}  // namespace brink::study
