#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "brink/solver/simulation.hpp"
#include "jobs/arrays.hpp"
#include "jobs/commands.hpp"
#include "jobs/deliverables/panel_histories.hpp"
#include "jobs/flow/case_start.hpp"
#include "jobs/flow/case_warnings.hpp"
#include "jobs/flow/grid_choice.hpp"
#include "jobs/flow/run_plan.hpp"
#include "jobs/flow/run_summary.hpp"
#include "jobs/flow/series_size.hpp"
#include "jobs/flow/site/charge_tests.hpp"
#include "jobs/flow/site/gauges.hpp"
#include "jobs/flow/site/traces.hpp"
#include "jobs/names.hpp"
#include "platform/contains.hpp"
#include "platform/require.hpp"
#include "solver/loads/wall_sensors.hpp"
#include "solver/problem.hpp"

namespace brink::jobs {
namespace {

using Reason = Snapshot::Reason;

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

Field field_named(const std::string& name, const Simulation& simulation, const Case& run_case) {
  const Problem& problem = run_case.problem;
  if (const Harm* const harm = harm_named(run_case.harms, name)) {
    return {problem.grid, simulation.block(),
            harm->of([&](Quantity load) { return simulation.field(load).values; })};
  }
  io::Words known = conserved_names(problem);
  if (const auto found = std::ranges::find(known, name); found != known.end() && !name.empty())
    return simulation.conserved(static_cast<int>(found - known.begin()));
  for (const Quantity quantity : remembered_quantities(problem)) {
    if (stored_name(quantity) == name) return simulation.field(quantity);
  }
  std::erase(known, "");
  const FieldNames names(problem);
  for (const std::string& word : names.words()) {
    const Quantity quantity = names[word];
    if (word == name) {
      require(!solver::has_memory(quantity) || contains(problem.wanted, quantity),
              "to have {}, list it in output.fields", name);
      return simulation.field(quantity);
    }
    if (quantity != Quantity::rho) known.emplace_back(word);
  }
  throw InputError(fmt::format("there is no field '{}'; {}", name, io::suggest(name, known)));
}

/// Takes a simulation to its end, and hands out its snapshots and probes on the way.
class Run {
 public:
  Run(const RunPlan& plan, Simulation& simulation, SnapshotObserver* observer, Session& session,
      Stopwatch& since_probes)
      : plan_(&plan),
        simulation_(&simulation),
        observer_(observer),
        session_(&session),
        since_probes_(&since_probes),
        probes_{.names = plan.probe_columns()},
        history_{.names = plan.history_columns()},
        traces_(plan.run_case) {}

  /// A fault in a boundary's values is blamed on that entry.
  void solve(const io::Entry& boundaries) {
    if (plan_->restart) {
      last_ = {.number = plan_->restart->number(), .step = simulation_->steps()};
      hand_out(Reason::restart);
    }
    take_samples();
    while (!simulation_->finished()) {
      if (session_->should_stop()) {
        hand_out(Reason::stop);
        return;
      }
      if (plan_->run_case.output.is_series() && last_.step != simulation_->steps())
        hand_out(Reason::output_time);
      advance_to_next_output(boundaries);
    }
    hand_out(Reason::end);
  }

  void keep_panel_samples(const solver::PanelSamples& samples) {
    if (Recorder* const recorder = session_->recorder()) recorder->keep_panel_pressures(samples);
    if (session_->keeps_arrays() || session_->ranks().is_root()) panel_samples_.append(samples);
  }
  solver::PanelSamples take_panel_samples() { return std::move(panel_samples_); }

  [[nodiscard]] const Snapshot& last() const { return last_; }
  [[nodiscard]] const Traces& traces() const { return traces_; }

  void add_arrays(JobResult& result) const {
    for (const std::string& name : plan_->result_fields())
      result.fields.add(name, field_named(name, *simulation_, plan_->run_case));
    if (!plan_->run_case.probe_names.empty()) result.tables.add("probes", columns_of(probes_));
    result.tables.add("history", columns_of(history_));
  }

 private:
  [[nodiscard]] int dimensions() const { return plan_->run_case.problem.grid.dimensions; }

  void advance_to_next_output(const io::Entry& boundaries) {
    const OutputSettings& output = plan_->run_case.output;
    const double time =
        next_output_time(simulation_->time(), plan_->run_case.problem.time.end, output.every_time);
    const Index step = next_output_step(simulation_->steps(), output.every_steps);
    do {
      advance(time, step, boundaries);
      take_samples();
    } while (simulation_->time() < time && simulation_->steps() < step && !simulation_->finished() &&
             !session_->should_stop());
  }

  void advance(double time, Index step, const io::Entry& boundaries) {
    try {
      session_->compute([&] { simulation_->advance(time, step); });
    } catch (const NumericalError& error) {
      throw NumericalError(error.what() + keep_last_good_state());
    } catch (const InputError& error) {
      boundaries.fail(error.what() + keep_last_good_state());
    }
  }

  /// Returns what to add to the message.
  std::string keep_last_good_state() {
    take_samples();
    hand_out(Reason::failure);
    const Recorder* const recorder = session_->recorder();
    if (recorder == nullptr || !plan_->run_case.output.hdf5) return {};
    return ". The last good state is in " + recorder->last_snapshot().string();
  }

  void hand_out(Reason reason) {
    const bool is_last = reason != Reason::restart && reason != Reason::output_time;
    if (is_last && last_history_time_ != simulation_->time())
      keep_history({{.time = simulation_->time(), .totals = simulation_->totals()}});
    GaugeMemory memory = simulation_->gauge_memory();
    last_ = {.reason = reason,
             .number = last_.number + (last_.step == simulation_->steps() ? 0 : 1),
             .step = simulation_->steps(),
             .time = simulation_->time(),
             .retried_steps = simulation_->retried_steps(),
             .loads = to_stored_loads(plan_->run_case, memory)};
    if (plan_->run_case.problem.buildings) {
      last_.load_tables.add("buildings", std::move(memory.buildings));
      last_.load_tables.add("walls", std::move(memory.walls));
    }
    Snapshot snapshot = last_;
    snapshot.field = [this](const std::string& name) {
      return field_named(name, *simulation_, plan_->run_case);
    };
    if (Recorder* const recorder = session_->recorder()) {
      recorder->keep_snapshot(snapshot);
      if (reason != Reason::output_time || observer_ != nullptr) recorder->finish_snapshots();
    }
    session_->ranks().together([&] {
      if (observer_ != nullptr) observer_->on_snapshot(snapshot);
    });
  }

  void take_samples() {
    *since_probes_ = {};
    keep_history(simulation_->take_history());
    if (!plan_->run_case.probe_names.empty()) take_probes();
    if (plan_->panels > 0) keep_panel_samples(simulation_->wall_sensors()->take_samples());
  }

  void keep_history(const std::vector<HistorySample>& samples) {
    Table rows{.names = history_.names};
    std::vector<double>& values = rows.values;
    for (const HistorySample& sample : samples) {
      traces_.add(sample);
      last_history_time_ = sample.time;
      values.insert(values.end(), {sample.time, sample.totals.mass, sample.totals.energy});
      for (const Point& force : sample.forces)
        values.insert(values.end(), force.begin(), force.begin() + dimensions());
      values.insert(values.end(), sample.totals.integrals.begin(), sample.totals.integrals.end());
    }
    if (Recorder* const recorder = session_->recorder()) recorder->keep_history(rows);
    if (session_->keeps_arrays()) history_.values.insert(history_.values.end(), values.begin(), values.end());
  }

  void take_probes() {
    const Index shares = std::ssize(FieldNames(plan_->run_case.problem).shares());
    Table rows{.names = probes_.names};
    std::vector<double>& values = rows.values;
    for (const ProbeSample& sample : simulation_->take_probe_samples()) {
      traces_.add(sample);
      values.push_back(sample.time);
      for (const GasState& state : sample.states) {
        values.push_back(state.rho);
        values.insert(values.end(), state.velocity.begin(), state.velocity.begin() + dimensions());
        values.push_back(state.p);
        values.insert(values.end(), state.shares.begin(), state.shares.begin() + shares);
      }
    }
    if (Recorder* const recorder = session_->recorder()) recorder->keep_probes(rows);
    session_->ranks().together([&] {
      if (observer_ != nullptr) observer_->on_probes(rows);
    });
    if (session_->keeps_arrays()) probes_.values.insert(probes_.values.end(), values.begin(), values.end());
  }

  const RunPlan* plan_;
  Simulation* simulation_;
  SnapshotObserver* observer_;
  Session* session_;
  Stopwatch* since_probes_;
  Snapshot last_{.number = -1, .step = -1};
  Table probes_;
  Table history_;
  double last_history_time_ = -1;
  Traces traces_;
  solver::PanelSamples panel_samples_;
};

/// It also pauses so that probes and forces are handed out while the run goes on, and a kill loses few of
/// them.
Execution pausing_for_probes(Execution execution, const Problem& problem, const Stopwatch& since_probes) {
  if (problem.probes.empty() && problem.solids.empty()) return execution;
  constexpr double longest_wait = 0.5;
  execution.should_pause = [is_asked = execution.should_pause, &since_probes] {
    return is_asked() || since_probes.seconds() > longest_wait;
  };
  return execution;
}

void warn_of_early_end(const Case& run_case, const Simulation& simulation, const io::Words& unfinished,
                       Session& session) {
  const Problem& problem = run_case.problem;
  const Warn gravely = session.warner(Severity::grave);
  if (!simulation.reached_the_end())
    gravely(fmt::format("max_steps stopped the run at time {:.6g}, before its end", simulation.time()));
  warn_of_rising_loads(unfinished, problem, simulation.time(), gravely);
  if (!problem.time.stops_once_settled || !simulation.reached_the_end() || simulation.has_settled()) return;
  if (solver::has_way_out(problem)) {
    gravely(
        fmt::format("some loads were still rising when the run gave up at time {:.6g}; set a later time.end",
                    simulation.time()));
  } else {
    session.warn(
        fmt::format("the pressure stays in a closed space, so the impulses count only up to time {:.6g}",
                    simulation.time()));
  }
}

/// They must be read before the folder's earlier results are set aside.
solver::PanelSamples panel_samples_before(const RunPlan& plan, Session& session) {
  if (!plan.restart || plan.panels == 0) return {};
  const io::Path file = plan.restart->path().parent_path() / panel_pressures_file;
  std::optional<solver::PanelSamples> earlier = read_panel_samples(file, plan.panels, plan.restart->time());
  if (earlier) return std::move(*earlier);
  session.warn(
      fmt::format(
          "{} does not hold these panels up to the restart, so their pressures begin only at time {:.6g}",
          file.string(), plan.restart->time()),
      Severity::grave);
  return {};
}

/// A restart keeps its snapshot's cells, whatever memory is free now.
io::Document case_to_run(io::Document document, const RunOptions& options, Session& session) {
  if (lacks_cells(document) && !options.restart.empty())
    session.ranks().together([&] { document.set("grid.cells", stored_cells(options.restart)); });
  return with_cells(std::move(document),
                    [&](const Case& trial) { require_room(trial.problem, session.execution()); });
}

}  // namespace

JobResult run(const Input& input, const RunOptions& options, Session& session) {
  const Communicator& ranks = session.ranks();
  io::JobReader job(case_to_run(input.document, options, session));
  const auto plan = std::make_shared<RunPlan>(RunPlan{.run_case = read_case(job)});
  plan->run_case.problem.keeps_history = true;
  plan->run_case.problem.integrands = plan->run_case.output.integrands;
  std::vector<NamedBuilding> buildings = watch_buildings(job, plan->run_case);
  const Problem& problem = plan->run_case.problem;
  std::ranges::for_each(plan->run_case.warnings, session.warner());
  warn_of_scheme(problem, session.warner());
  if (!options.restart.empty())
    ranks.together([&] { plan->restart.emplace(options.restart, plan->run_case, session.warner()); });
  ranks.together([&] {
    check_series_size(job, *plan, session.recorder() != nullptr ? session.recorder()->folder() : io::Path(),
                      session.warner());
  });
  if (!plan->restart) announce_choices(plan->run_case, input.document, nullptr, session);
  Stopwatch since_probes;
  const auto start = [&] {
    return start_simulation(job, problem,
                            pausing_for_probes(session.pausing_execution(), problem, since_probes),
                            plan->restart ? &*plan->restart : nullptr);
  };
  // Bursts are solved as the simulation starts.
  Simulation simulation = problem.bursts.empty() ? start() : session.compute(start);
  const double start_seconds = session.compute_seconds();
  plan->resolved_case = to_json(job.resolved());
  if (plan->restart) {
    ranks.together(
        [&] { plan->restart->warn_of_changes(plan->run_case, plan->resolved_case, session.warner()); });
  } else {
    warn_of_small_features(problem, session.warner());
    warn_of_coarse_bursts(problem, simulation.handovers(), session.warner(Severity::grave));
    warn_of_low_resolution(problem, session.warner());
    warn_if_nothing_can_happen(problem, simulation, session.warner());
  }
  plan->block = simulation.block();
  if (problem.buildings) plan->panels = std::ssize(simulation.wall_sensors()->panels().panels);
  solver::PanelSamples earlier = panel_samples_before(*plan, session);
  if (plan->restart) {
    job.note_file(options.restart);
    session.note_option("--restart", std::filesystem::absolute(options.restart).string());
  }
  session.begin(job.files(), plan);

  const RunStart began{simulation.time(), simulation.totals()};
  const Index first_step = simulation.steps();
  Run running(*plan, simulation, options.snapshots, session, since_probes);
  running.keep_panel_samples(std::exchange(earlier, {}));
  running.solve(entry_of_values_in_time(job, problem));
  const bool was_stopped = running.last().reason == Reason::stop;
  const Gauges gauges = simulation.gauges();
  io::Words unfinished = unfinished_gauges(plan->run_case, gauges);
  std::optional<RunDeliverables> site;
  if (plan->run_case.has_plan()) {
    site = RunDeliverables::of(plan->run_case, std::move(buildings), simulation, gauges, ranks,
                               session.warner(Severity::grave));
    site->panel_pressures = running.take_panel_samples();
    std::ranges::move(site->unfinished(), std::back_inserter(unfinished));
  }
  if (!was_stopped) warn_of_early_end(plan->run_case, simulation, unfinished, session);

  const double cell_stages =
      4 * static_cast<double>(simulation.steps() - first_step) * static_cast<double>(problem.grid.size());
  Tree summary = flow_summary(plan->run_case, simulation, began, gauges, ranks);
  summary.merge(plan->run_case.releases);
  add_charge_tests(plan->run_case, summary["probes"]);
  add_harms(plan->run_case, gauges, summary["probes"]);
  if (site) summary["levels"] = site->levels_summary();
  summary["interrupted"] = was_stopped;
  summary["ns_per_cell_stage"] =
      cell_stages > 0 ? 1e9 * (session.compute_seconds() - start_seconds) / cell_stages : 0;
  RunFindings findings{.plan = plan,
                       .last = running.last(),
                       .view = site ? View{} : pressure_view(plan->run_case, simulation, ranks),
                       .surface = loaded_surface(plan->run_case, simulation, ranks),
                       .probes = summary["probes"],
                       .solids = summary["solids"],
                       .overpressures = running.traces().overpressures(),
                       .forces = running.traces().forces(),
                       .site = std::move(site)};
  JobResult result = session.finish(job.resolved(), summary, std::move(findings));
  if (session.keeps_arrays()) running.add_arrays(result);
  return result;
}

}  // namespace brink::jobs
