#include "jobs/flow/time_estimate.hpp"

#include <algorithm>
#include <cmath>

#include "brink/errors.hpp"
#include "platform/stopwatch.hpp"
#include "solver/loads/blast_scale.hpp"
#include "study/collect/member_run.hpp"

namespace brink::jobs {
namespace {

constexpr double fewest_cells_to_time = 1e5;

/// Large enough to keep the device busy.
Problem trial_of(Problem problem, Device device, TrialLength kind) {
  if (kind == TrialLength::brief) problem = study::coarsened(std::move(problem), 1);
  const Index most_cells = Index{1} << (device == Device::gpu ? 21 : 16);
  while (problem.grid.size() > most_cells) problem = study::coarsened(std::move(problem), 1);
  problem.probes.clear();
  problem.time.max_steps = TimeSettings().max_steps;
  return problem;
}

/// The number of steps is proportional to this.
double step_rate(const Problem& problem) {
  if (problem.time.dt) return 1 / *problem.time.dt;
  double rate = 0;
  for (int axis = 0; axis < problem.grid.dimensions; ++axis) rate += 1 / problem.grid.spacing(axis);
  return rate;
}

std::optional<TimeEstimate> estimate_run(const Problem& problem, Device device, TrialLength kind) {
  const double longest_trial_seconds = kind == TrialLength::brief && device == Device::gpu ? 0.3 : 2;
  const Problem trial = trial_of(problem, device, kind);
  Stopwatch stopwatch;
  Simulation simulation(
      trial, {.device = device, .should_pause = [&] { return stopwatch.seconds() > longest_trial_seconds; }});
  const double set_up_seconds = stopwatch.seconds();
  const double start = simulation.time();
  stopwatch = {};
  simulation.advance();
  if (simulation.steps() == 0) return {};

  const auto trial_steps = static_cast<double>(simulation.steps());
  double end = trial.time.end;
  if (trial.time.stops_once_settled)
    end = std::max(simulation.time(),
                   simulation.reached_the_end() ? 0 : solver::settling_of(problem).likely_end);
  const double share_done = (simulation.time() - start) / (end - start);
  const double steps = std::min(std::round(trial_steps / share_done * step_rate(problem) / step_rate(trial)),
                                static_cast<double>(problem.time.max_steps));
  const double growth = static_cast<double>(problem.grid.size()) / static_cast<double>(trial.grid.size());
  return TimeEstimate{.steps = steps,
                      .run_seconds = set_up_seconds + steps * growth * stopwatch.seconds() / trial_steps};
}

/// What all members cost, as a number of runs.
double runs_in(const StudySettings& settings, int dimensions) {
  const double coarser = settings.grid_error ? std::pow(0.5, dimensions + 1) : 0;
  return (1 + coarser) * static_cast<double>(settings.runs) + static_cast<double>(settings.validation_runs);
}

}  // namespace

std::optional<TimeEstimate> estimate_time(const Case& run_case, Device device, TrialLength trial) {
  const Grid& grid = run_case.problem.grid;
  const double runs = run_case.study ? runs_in(run_case.study->settings, grid.dimensions) : 1;
  if (trial == TrialLength::thorough && runs * static_cast<double>(grid.size()) < fewest_cells_to_time)
    return {};
  // A failure may be the coarser grid's alone, so it says nothing about the case.
  try {
    std::optional<TimeEstimate> estimate = estimate_run(run_case.problem, device, trial);
    if (estimate && run_case.study) estimate->study_seconds = runs * estimate->run_seconds;
    return estimate;
  } catch (const InputError&) {
    return {};
  } catch (const NumericalError&) {
    return {};
  }
}

}  // namespace brink::jobs
