#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <memory>

#include "app/case_start.hpp"
#include "app/commands/commands.hpp"
#include "app/names.hpp"
#include "app/probe_log.hpp"
#include "app/signals.hpp"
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

io::Json to_json(const Totals& totals) {
  return {{"mass", totals.mass}, {"energy", totals.energy}};
}

/// Takes a simulation to its end, with its snapshots and probes.
class Run {
 public:
  Run(Invocation& invocation, io::Job& job, const Case& run_case, Simulation& simulation,
      const Restart* restart)
      : invocation_(&invocation),
        job_(&job),
        case_(&run_case),
        simulation_(&simulation),
        snapshots_(run_case, to_text(job.resolved()), simulation, invocation),
        probes_(invocation, run_case, restart) {
    if (restart != nullptr) snapshots_.resume(*restart);
  }

  /// If a signal stops it sooner, it returns what to tell the user.
  std::string solve() {
    probes_.update(*simulation_);
    while (!simulation_->finished()) {
      if (const auto signal = static_cast<int>(invocation_->ranks().max(stop_signal())); signal != 0) {
        return fmt::format("{} stopped the run at step {}, time {:.6g}; go on with --restart {}",
                           signal_name(signal), simulation_->steps(), simulation_->time(),
                           snapshots_.save().string());
      }
      if (case_->output.is_series()) snapshots_.add();
      advance();
      probes_.update(*simulation_);
    }
    save_last("final.h5");
    return {};
  }

 private:
  void advance() {
    const OutputSettings& output = case_->output;
    const double time = next_output_time(simulation_->time(), case_->problem.time.end, output.every_time);
    const Index step = next_output_step(simulation_->steps(), output.every_steps);
    try {
      invocation_->compute([&] { simulation_->advance(time, step); });
    } catch (const NumericalError& error) {
      throw NumericalError(error.what() + keep_last_good_state());
    } catch (const InputError& error) {
      (*job_)["boundaries"].fail(error.what() + keep_last_good_state());
    }
  }

  std::string keep_last_good_state() {
    probes_.update(*simulation_);
    save_last("last_good.h5");
    return case_->output.hdf5 ? ". The last good state is in " + invocation_->output("last_good.h5").string()
                              : "";
  }

  void save_last(const std::string& name) {
    if (case_->output.hdf5) {
      snapshots_.save(name);
    } else {
      snapshots_.add();
    }
  }

  Invocation* invocation_;
  io::Job* job_;
  const Case* case_;
  Simulation* simulation_;
  SnapshotSeries snapshots_;
  ProbeLog probes_;
};

io::Json measure_errors(Invocation& invocation, const Case& run_case, const Simulation& simulation) {
  io::Json errors = io::Json::object();
  for (const auto& [quantity, exact] : run_case.exact) {
    const std::string name = io::name_of(quantity_names, quantity);
    const ErrorNorms error =
        error_norms(simulation.field(quantity), exact, simulation.time(), invocation.ranks());
    errors[name] = {{"l1", error.l1}, {"l2", error.l2}, {"linf", error.linf}};
    invocation.print(fmt::format("Error in {}: L1 {:.4e}, L2 {:.4e}, maximum {:.4e}", name, error.l1,
                                 error.l2, error.linf));
  }
  return errors;
}

}  // namespace

void run(Invocation& invocation) {
  catch_stop_signals();
  Execution execution = invocation.execution();
  execution.should_pause = [] { return stop_signal() != 0; };

  io::Job job(invocation.document());
  const Case run_case = read_case(job);
  const Problem& problem = run_case.problem;
  std::ranges::for_each(cautions(problem), invocation.warner());
  std::unique_ptr<Restart> restart;
  if (const io::Path& path = invocation.options().restart; !path.empty()) {
    execution.ranks.together(
        [&] { restart = std::make_unique<Restart>(path, problem, invocation.warner()); });
  }
  Simulation simulation = start_simulation(job, problem, execution, restart.get());
  invocation.begin({.stays = restart ? history_of(*restart, invocation.options().output) : nullptr,
                    .outlasts_failure = is_snapshot});
  const Totals initial = simulation.totals();
  const Index first_step = simulation.steps();
  const std::string stopped = Run(invocation, job, run_case, simulation, restart.get()).solve();

  if (stopped.empty() && simulation.time() < problem.time.end) {
    invocation.warn(
        fmt::format("max_steps stopped the run at time {:.6g}, before its end", simulation.time()));
  }
  const double cell_stages =
      4 * static_cast<double>(simulation.steps() - first_step) * static_cast<double>(problem.grid.size());
  const double speed = cell_stages > 0 ? 1e9 * invocation.compute_seconds() / cell_stages : 0;
  invocation.print(fmt::format("Reached time {:g} in {} steps, at {:.3g} ns per cell and stage.",
                               simulation.time(), simulation.steps(), speed));

  const auto minimum = [&](Quantity quantity) {
    return execution.ranks.min(std::ranges::min(simulation.field(quantity).values));
  };
  const io::Json results{{"steps", simulation.steps()},
                         {"time", simulation.time()},
                         {"interrupted", !stopped.empty()},
                         {"ns_per_cell_stage", speed},
                         {"errors", measure_errors(invocation, run_case, simulation)},
                         {"totals", {{"initial", to_json(initial)}, {"final", to_json(simulation.totals())}}},
                         {"minima", {{"rho", minimum(Quantity::rho)}, {"p", minimum(Quantity::p)}}}};
  invocation.finish(job.resolved(), results);
  if (!stopped.empty()) throw std::runtime_error(stopped);
}

}  // namespace brink::app
