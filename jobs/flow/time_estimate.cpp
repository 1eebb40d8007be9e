#include "jobs/flow/time_estimate.hpp"

#include <omp.h>

#include <algorithm>
#include <cmath>

#include "brink/errors.hpp"
#include "brink/solver/simulation.hpp"
#include "jobs/study/collected.hpp"
#include "platform/stopwatch.hpp"
#include "solver/loads/blast_scale.hpp"
#include "study/collect/side_by_side.hpp"

namespace brink::jobs {
namespace {

constexpr double fewest_cells_to_time = 1e5;

/// The number of steps is proportional to this.
double step_rate(const Problem& problem) {
  if (problem.time.dt) return 1 / *problem.time.dt;
  double rate = 0;
  for (int axis = 0; axis < problem.grid.dimensions; ++axis) rate += 1 / problem.grid.spacing(axis);
  return rate;
}

struct Cost {
  double steps = 0;
  double set_up_seconds = 0;
  double step_seconds = 0;

  [[nodiscard]] double seconds() const { return set_up_seconds + steps * step_seconds; }
};

/// Of a run to its end, though it pauses after so many seconds.
Cost cost_of(const Problem& problem, Device device, double longest_seconds) {
  Stopwatch stopwatch;
  Simulation simulation(
      problem, {.device = device, .should_pause = [&] { return stopwatch.seconds() > longest_seconds; }});
  const double set_up_seconds = stopwatch.seconds();
  const double start = simulation.time();
  stopwatch = {};
  simulation.advance();
  if (simulation.steps() == 0) return {.set_up_seconds = set_up_seconds};
  const auto steps = static_cast<double>(simulation.steps());
  double end = problem.time.end;
  if (problem.time.stops_once_settled)
    end = std::max(simulation.time(),
                   simulation.reached_the_end() ? 0 : solver::settling_of(problem).likely_end);
  return {.steps = steps * (end - start) / (simulation.time() - start),
          .set_up_seconds = set_up_seconds,
          .step_seconds = stopwatch.seconds() / steps};
}

/// What each of some runs side by side adds to the time.
Cost cost_among(int at_once, const Problem& problem, Device device, double longest_seconds) {
  std::vector<Cost> costs(at_once);
  study::side_by_side(at_once, at_once, device,
                      [&](Index n) { costs[n] = cost_of(problem, device, longest_seconds); });
  Cost cost = std::ranges::max(costs, {}, &Cost::seconds);
  cost.set_up_seconds /= at_once;
  cost.step_seconds /= at_once;
  return cost;
}

/// The costs on the problem's grid and on ever coarser ones. It times them from the coarsest on, for as long
/// as it can afford to.
std::vector<Cost> costs_by_level(Problem problem, bool is_study, Device device, double seconds) {
  const auto most_steps = static_cast<double>(problem.time.max_steps);
  problem.probes.clear();
  problem.time.max_steps = TimeSettings().max_steps;
  problem.buildings.reset();  // which suit only its own grid
  std::vector<Problem> levels{problem};
  const Index first_cells = Index{1} << (device == Device::gpu ? 17 : 12);
  while (levels.back().grid.size() > first_cells || (is_study && levels.size() < 2))
    levels.push_back(study::coarsened(levels.back(), 1));
  std::vector<Cost> costs(levels.size());
  if (device == Device::gpu) cost_of(levels.back(), device, 0);  // which loads the kernels
  double growth = 0;  // of a step's cost, from one level to the next
  for (Index level = std::ssize(levels) - 1; level >= 0; --level) {
    const Problem& own = levels[level];
    const int at_once = is_study ? study::members_at_once(own, {.device = device}) : 1;
    if (level + 1 == std::ssize(levels)) {
      costs[level] = cost_among(at_once, own, device, seconds);
      continue;
    }
    // A small grid's steps cost more for each cell, and that excess fades.
    const Problem& coarser = levels[level + 1];
    const Cost& known = costs[level + 1];
    const double of_cells = static_cast<double>(own.grid.size()) / static_cast<double>(coarser.grid.size());
    growth = std::sqrt(of_cells * (growth > 0 ? growth : of_cells / 2));
    costs[level] = {.steps = known.steps * step_rate(own) / step_rate(coarser),
                    .set_up_seconds = known.set_up_seconds * std::sqrt(growth),
                    .step_seconds = known.step_seconds * growth};
    if (at_once * costs[level].seconds() > seconds) continue;
    costs[level] = cost_among(at_once, own, device, seconds);
    if (known.step_seconds > 0)
      growth = std::clamp(costs[level].step_seconds / known.step_seconds, 1.0, std::max(of_cells, 1.0));
  }
  for (Cost& cost : costs) cost.steps = std::min(std::round(cost.steps), most_steps);
  return costs;
}

/// Of finding the regions and writing them. The rates are rough guesses, checked only within whole studies.
double seconds_after_members(const Case& site, const StudySettings& study, Device device) {
  const study::Holdings holdings = holdings_of(site);
  const double threads = omp_get_max_threads();
  const auto runs = static_cast<double>(study.runs);
  const double draws = static_cast<double>(study.regions.draws) * (study.grid_error ? 7.25 : 3.25);
  const double of_draws =
      draws * (device == Device::gpu ? 1e-11 + 6e-14 * runs : (1.2e-9 + 3e-11 * runs) / threads);
  const double of_members = 1e-7 * runs / std::sqrt(threads) * (study.grid_error ? 1 : 0.3);
  const double of_site = of_draws + of_members + 2e-6;
  const auto scalars = static_cast<double>(site.study ? site.study->scalars.size() : 0);
  return static_cast<double>(holdings.limits) * (0.5 + of_site * static_cast<double>(holdings.sites)) +
         0.2 * scalars;
}

}  // namespace

std::optional<TimeEstimate> estimate_time(const Case& run_case, const StudySettings* study, Device device,
                                          TrialLength trial) {
  const Problem& problem = run_case.problem;
  const double runs = study != nullptr ? static_cast<double>(study->runs + study->validation_runs) : 1;
  if (trial == TrialLength::thorough &&
      runs * static_cast<double>(problem.grid.size()) < fewest_cells_to_time)
    return {};
  const double thorough_seconds = study != nullptr ? 8 : 3;
  const double brief_seconds = device == Device::gpu ? 0.3 : 1.5;
  const double seconds = trial == TrialLength::thorough ? thorough_seconds : brief_seconds;
  // A failure may be a coarser grid's alone, so it says nothing about the case.
  try {
    const std::vector<Cost> costs = costs_by_level(problem, study != nullptr, device, seconds);
    if (costs.front().steps == 0) return {};
    TimeEstimate estimate{.steps = costs.front().steps, .run_seconds = costs.front().seconds()};
    if (study == nullptr) return estimate;
    double all = seconds_after_members(run_case, *study, device);
    for (int level = 0; level < std::min(study::level_count(*study), 2); ++level)
      all += static_cast<double>(study::members_on(level, *study)) * costs[level].seconds();
    estimate.study_seconds = all;
    return estimate;
  } catch (const InputError&) {
    return {};
  } catch (const NumericalError&) {
    return {};
  }
}

}  // namespace brink::jobs
