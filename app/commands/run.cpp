#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "app/commands/commands.hpp"
#include "app/names.hpp"
#include "app/snapshots.hpp"

namespace brink::app {
namespace {

/// The first multiple of the interval after `now`. One within rounding of the end is the end.
double next_output_time(double now, double end, std::optional<double> interval) {
  if (!interval) return end;
  constexpr double rounding = 1e-9;
  const double next = (std::floor(now / *interval + rounding) + 1) * *interval;
  return next > end - rounding * std::min(*interval, end) ? end : next;
}

Index next_output_step(Index now, std::optional<Index> interval) {
  return interval ? (now / *interval + 1) * *interval : std::numeric_limits<Index>::max();
}

void solve(Invocation& invocation, const Case& run_case, Simulation& simulation, SnapshotSeries& snapshots) {
  const OutputSettings& output = run_case.output;
  try {
    while (!simulation.finished()) {
      if (output.every_time || output.every_steps) snapshots.add(simulation);
      invocation.compute([&] {
        simulation.advance(next_output_time(simulation.time(), run_case.problem.time.end, output.every_time),
                           next_output_step(simulation.steps(), output.every_steps));
      });
    }
  } catch (const NumericalError& error) {
    snapshots.add_last(simulation, "last_good.h5");
    if (!output.hdf5) throw;
    throw NumericalError(fmt::format("{}. The last good state is in {}", error.what(),
                                     invocation.output("last_good.h5").string()));
  }
  snapshots.add_last(simulation, "final.h5");
}

io::Json to_json(const Totals& totals) {
  return {{"mass", totals.mass}, {"energy", totals.energy}};
}

}  // namespace

void run(Invocation& invocation) {
  io::Job job(invocation.document());
  const Case run_case = read_case(job);
  Simulation simulation = start_simulation(job, run_case.problem, invocation.execution());
  invocation.begin();
  const Totals initial = simulation.totals();
  SnapshotSeries snapshots(run_case, to_text(job.resolved()), invocation.options().output);
  solve(invocation, run_case, simulation, snapshots);

  if (simulation.time() < run_case.problem.time.end) {
    invocation.warn(
        fmt::format("max_steps stopped the run at time {:.6g}, before its end", simulation.time()));
  }
  const double cell_stages =
      4 * static_cast<double>(simulation.steps()) * static_cast<double>(run_case.problem.grid.size());
  const double speed = simulation.steps() > 0 ? 1e9 * invocation.compute_seconds() / cell_stages : 0;
  invocation.print(fmt::format("Reached time {:g} in {} steps, at {:.3g} ns per cell and stage.",
                               simulation.time(), simulation.steps(), speed));

  io::Json results{{"steps", simulation.steps()},
                   {"time", simulation.time()},
                   {"ns_per_cell_stage", speed},
                   {"errors", io::Json::object()},
                   {"totals", {{"initial", to_json(initial)}, {"final", to_json(simulation.totals())}}},
                   {"minima",
                    {{"rho", std::ranges::min(simulation.field(Quantity::rho).values)},
                     {"p", std::ranges::min(simulation.field(Quantity::p).values)}}}};
  for (const auto& [quantity, exact] : run_case.exact) {
    const std::string name = io::name_of(quantity_names, quantity);
    const ErrorNorms error = error_norms(simulation.field(quantity), exact, simulation.time());
    results["errors"][name] = {{"l1", error.l1}, {"l2", error.l2}, {"linf", error.linf}};
    invocation.print(fmt::format("Error in {}: L1 {:.4e}, L2 {:.4e}, maximum {:.4e}", name, error.l1,
                                 error.l2, error.linf));
  }
  invocation.finish(job.resolved(), results);
}

}  // namespace brink::app
