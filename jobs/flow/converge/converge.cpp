#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "brink/solver/accuracy.hpp"
#include "brink/solver/simulation.hpp"
#include "jobs/arrays.hpp"
#include "jobs/commands.hpp"
#include "jobs/flow/case_file.hpp"
#include "jobs/flow/case_start.hpp"
#include "jobs/flow/case_warnings.hpp"
#include "jobs/flow/converge/grid_differences.hpp"
#include "jobs/flow/grid_choice.hpp"
#include "jobs/flow/site/gauges.hpp"
#include "jobs/names.hpp"
#include "platform/require.hpp"
#include "solver/bursts/burst_start.hpp"

namespace brink::jobs {
namespace {

using Series = ConvergeFindings::Series;

Quantity measured_quantity(io::JobReader& job, const Case& base, const std::string& field) {
  const FieldNames names(base.problem);
  if (base.exact.empty()) {
    require(contains(names.words(), field), "there is no field '{}' for --field; {}", field,
            io::suggest(field, names.words()));
    return names[field];
  }
  io::Words known;
  for (const auto& exact : base.exact) {
    known.push_back(names.name_of(exact.first));
    if (known.back() == field) return exact.first;
  }
  job["exact"].fail(fmt::format("there is no '{}' here for --field; {}", field, io::suggest(field, known)));
}

/// The case is read afresh for each run, because its expressions may use h and order.
io::Document variant(io::Document document, const Grid& grid, const Series& series, Index cells) {
  std::vector<Index> shape(grid.dimensions);
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const double ratio = static_cast<double>(grid.cells[axis]) / static_cast<double>(grid.cells[0]);
    shape[axis] = std::max<Index>(1, std::llround(ratio * static_cast<double>(cells)));
  }
  document.set(fmt::format("grid.cells=[{}]", fmt::join(shape, ", ")));
  document.set(fmt::format("scheme.order={}", series.order));
  document.set("scheme.precision=" + series.precision);
  return document;
}

/// So that no time is spent before a refusal.
void check_runs(const io::Document& document, const Grid& grid, const Series& series,
                const Execution& execution) {
  for (const Index cells : series.cells) {
    io::JobReader job(variant(document, grid, series, cells));
    const Problem problem = read_case(job).problem;
    job["grid"]["cells"].blame([&] { require_room(problem, execution); });
  }
}

Tree probe_values(const Case& run_case, Simulation& simulation, const Warn& gravely) {
  const Gauges gauges = simulation.gauges();
  warn_of_rising_loads(unfinished_gauges(run_case, gauges), run_case.problem, simulation.time(), gravely);
  const std::vector<ProbeSample> samples = simulation.take_probe_samples();
  Tree values = probe_summary(run_case, gauges);
  for (std::size_t n = 0; n < run_case.probe_names.size(); ++n)
    values[run_case.probe_names[n]].merge(
        {{"rho", samples.back().states[n].rho}, {"p", samples.back().states[n].p}});
  return values;
}

/// All grids must end at one time. The coarsest is the cheapest to ask, and draws the waves out most.
io::Document with_an_end(io::Document document, const Grid& grid, const Series& series, Session& session) {
  io::JobReader job(variant(document, grid, series, series.cells.front()));
  Simulation simulation = start_simulation(job, read_case(job).problem, session.pausing_execution());
  session.compute([&] { simulation.advance(); });
  if (!simulation.finished()) throw Cancelled();
  document.set("time.end", simulation.time());
  return document;
}

/// Runs one series of the case on any grid.
class SeriesRunner {
 public:
  struct Solved {
    Field field;
    ErrorNorms error;
    Index steps = 0;
    bool reached_the_end = false;
    Tree probes;  ///< each one's loads, and its last rho and p
  };

  SeriesRunner(const io::Document& document, const Grid& grid, Quantity quantity, Session& session)
      : document_(&document), grid_(grid), quantity_(quantity), session_(&session) {}

  [[nodiscard]] Solved solve(const Series& series, Index cells, double step_factor = 1) const {
    if (session_->should_stop()) throw Cancelled();
    io::JobReader job(variant(*document_, grid_, series, cells));
    Case run_case = read_case(job);
    Problem& problem = run_case.problem;
    problem.wanted = {quantity_};
    if (run_case.has_loads() && !problem.probes.empty())
      problem.wanted.push_back(Quantity::peak_overpressure);
    std::ranges::for_each(run_case.warnings, session_->warner());
    warn_of_scheme(problem, session_->warner());
    (problem.time.dt ? *problem.time.dt : problem.time.cfl) *= step_factor;
    const std::string task = fmt::format("{}, {} cells", series.label(), cells);
    Execution execution = session_->pausing_execution();
    execution.on_progress = [&task, report = execution.on_progress](std::string_view own, double fraction) {
      report(own == solver::BurstStart::task ? own : task, fraction);
    };
    Simulation simulation = start_simulation(job, problem, execution);
    warn_of_coarse_bursts(problem, simulation.handovers(), session_->warner());
    try {
      session_->compute([&] { simulation.advance(); });
    } catch (const NumericalError& error) {
      throw NumericalError(fmt::format("with {}, {}", task, error.what()));
    }
    if (!simulation.finished()) throw Cancelled();
    Solved solved{.field = simulation.field(quantity_),
                  .steps = simulation.steps(),
                  .reached_the_end = simulation.reached_the_end()};
    solved.probes = probe_values(run_case, simulation, session_->warner(Severity::grave));
    if (!run_case.exact.empty())
      solved.error =
          error_norms(solved.field, run_case.exact.at(quantity_), simulation.time(), session_->ranks());
    if (!solved.reached_the_end && step_factor == 1) {
      session_->warn(
          fmt::format("with {}, max_steps stopped the run before its end, so the orders mean little", task),
          Severity::grave);
    }
    return solved;
  }

  /// Whether the finest grid's time step could cause a tenth of its error. A coarser grid is solved again
  /// with half its step, and the change is scaled as RK4's error would be.
  [[nodiscard]] bool suspects_time_step(const Series& series, const Solved& coarse,
                                        const Solved& finest) const {
    const Solved halved = solve(series, coarse.field.grid.cells[0], 0.5);
    const auto distance_to = [&](const FieldFunction& other) {
      return error_norms(coarse.field, other, 0, session_->ranks()).l2;
    };
    const double change = distance_to([&](Field& field, double) { field.values = halved.field.values; });
    const double size = distance_to([](Field& field, double) { std::ranges::fill(field.values, 0); });
    const double step_ratio = static_cast<double>(coarse.steps) / static_cast<double>(finest.steps);
    constexpr double rounding = 1e-13;
    return halved.reached_the_end && finest.error.l2 > rounding * size &&
           change * std::pow(step_ratio, 4) > 0.1 * finest.error.l2;
  }

 private:
  const io::Document* document_;
  Grid grid_;
  Quantity quantity_;
  Session* session_;
};

Series::Orders orders_of(const std::vector<Index>& cells, const std::vector<double>& errors) {
  Series::Orders orders{.fitted = fitted_order(cells, errors)};
  for (std::size_t i = 0; i + 1 < cells.size(); ++i)
    orders.local.push_back(fitted_order(std::span(cells).subspan(i, 2), std::span(errors).subspan(i, 2)));
  return orders;
}

void add_error(Series& series, const ErrorNorms& error) {
  series.l1.push_back(error.l1);
  series.l2.push_back(error.l2);
  series.linf.push_back(error.linf);
}

/// The grids need not grow by equal ratios, so the fit is to errors that fall at the local orders.
Series::Orders orders_of_differences(const std::vector<Index>& cells,
                                     const std::vector<double>& differences) {
  std::vector<double> errors{1};
  for (std::size_t i = 0; i + 1 < differences.size(); ++i) {
    const double order =
        order_of_differences(std::span(cells).subspan(i), differences[i], differences[i + 1]);
    errors.push_back(errors.back() *
                     std::pow(static_cast<double>(cells[i]) / static_cast<double>(cells[i + 1]), order));
  }
  return orders_of({cells.begin(), cells.end() - 1}, errors);
}

/// The finest grid then has no error of its own, and leaves the series.
void compare_grids(const SeriesRunner& runner, Session& session, Series& series) {
  SeriesRunner::Solved coarse = runner.solve(series, series.cells.front());
  std::vector probes{coarse.probes};
  for (const Index cells : std::span(series.cells).subspan(1)) {
    SeriesRunner::Solved fine = runner.solve(series, cells);
    add_error(series,
              difference_from(std::move(coarse.field), fine.field, series.order + 1, session.ranks()));
    probes.push_back(fine.probes);
    coarse = std::move(fine);
  }
  series.probes = extrapolate_probes(series.cells, probes);
  series.l1_orders = orders_of_differences(series.cells, series.l1);
  series.l2_orders = orders_of_differences(series.cells, series.l2);
  series.linf_orders = orders_of_differences(series.cells, series.linf);
  series.cells.pop_back();
}

void measure(const SeriesRunner& runner, Session& session, Series& series) {
  std::vector<SeriesRunner::Solved> runs;
  for (const Index cells : series.cells)
    add_error(series, runs.emplace_back(runner.solve(series, cells)).error);
  std::vector<Tree> probes(runs.size());
  std::ranges::transform(runs, probes.begin(), &SeriesRunner::Solved::probes);
  series.probes = extrapolate_probes(series.cells, probes);
  series.l1_orders = orders_of(series.cells, series.l1);
  series.l2_orders = orders_of(series.cells, series.l2);
  series.linf_orders = orders_of(series.cells, series.linf);

  if (runs.back().steps == 0 || !std::ranges::all_of(runs, &SeriesRunner::Solved::reached_the_end)) return;
  // Coarse grids are cheap, and clear most cases. Only the finest can confirm a suspicion.
  if (!runner.suspects_time_step(series, runs.front(), runs.back())) return;
  if (runs.size() > 2 && !runner.suspects_time_step(series, runs[runs.size() - 2], runs.back())) return;
  const SeriesRunner::Solved halved = runner.solve(series, series.cells.back(), 0.5);
  if (!halved.reached_the_end || std::abs(std::log(halved.error.l2 / series.l2.back())) < 0.2) return;
  session.warn(fmt::format(
      "with {}, the time step limits the orders: halving it changes the L2 error on {} cells from "
      "{:.2e} to {:.2e}; use a smaller time.cfl or time.dt",
      series.label(), series.cells.back(), series.l2.back(), halved.error.l2));
}

Tree to_tree(const Series& series) {
  return {{"order", series.order},
          {"precision", series.precision},
          {"cells", series.cells},
          {"l1", series.l1},
          {"l2", series.l2},
          {"linf", series.linf},
          {"local_orders", series.l2_orders.local},
          {"fitted_order", series.l2_orders.fitted},
          {"local_orders_l1", series.l1_orders.local},
          {"fitted_order_l1", series.l1_orders.fitted},
          {"local_orders_linf", series.linf_orders.local},
          {"fitted_order_linf", series.linf_orders.fitted},
          {"probes", series.probes}};
}

}  // namespace

/// A row for each series and grid. A series' first row has no local order.
void ConvergeFindings::add_arrays(JobResult& result) const {
  Table numbers{.names = {"cells", "l1", "l2", "linf", "local_order", "fitted_order", "local_order_l1",
                          "fitted_order_l1", "local_order_linf", "fitted_order_linf"}};
  Column orders;
  Column precisions;
  for (const Series& one : series) {
    for (std::size_t i = 0; i < one.cells.size(); ++i) {
      orders.numbers.push_back(one.order);
      precisions.text.push_back(one.precision);
      numbers.values.insert(numbers.values.end(),
                            {static_cast<double>(one.cells[i]), one.l1[i], one.l2[i], one.linf[i]});
      for (const Series::Orders* const norm : {&one.l2_orders, &one.l1_orders, &one.linf_orders})
        numbers.values.insert(numbers.values.end(), {i == 0 ? NAN : norm->local[i - 1], norm->fitted});
    }
  }
  Columns columns{{"order", orders}, {"precision", precisions}};
  for (const auto& [name, column] : columns_of(numbers)) columns.add(name, column);
  result.tables.add("convergence", std::move(columns));
}

JobResult converge(const Input& input, ConvergeOptions options, Session& session) {
  const std::set<Index> cells(options.cells.begin(), options.cells.end());
  require(cells.size() >= 2, "--cells needs at least two different sizes, such as 16,32,64");
  require(*cells.begin() >= 1, "a grid cannot have {} cells", *cells.begin());
  // The grid gives only the shape, so it needs no room.
  io::Document document = with_cells(input.document, [](const Case& /*trial*/) {});
  io::JobReader job(document);
  const Case base = read_case(job);
  const Quantity quantity = measured_quantity(job, base, options.field);
  const bool is_exact = !base.exact.empty();
  require(is_exact || cells.size() >= 3,
          "the case has no exact solution, so successive grids are compared, and --cells needs at least "
          "three sizes");
  if (options.orders.empty()) options.orders = {base.problem.scheme.order};
  if (options.precisions.empty())
    options.precisions = {io::name_of(precision_names, base.problem.scheme.precision)};

  std::vector<Series> all;
  for (const int order : options.orders) {
    for (const std::string& precision : options.precisions) {
      all.push_back(
          {.order = order, .precision = io::lowercase(precision), .cells = {cells.begin(), cells.end()}});
      check_runs(document, base.problem.grid, all.back(), session.execution());
    }
  }
  session.note_option("--cells", fmt::format("{}", fmt::join(cells, ",")));
  session.note_option("--orders", fmt::format("{}", fmt::join(options.orders, ",")));
  session.note_option("--precisions", fmt::format("{}", fmt::join(options.precisions, ",")));
  session.note_option("--field", options.field);
  session.begin(job.files());
  Tree summary{{"field", options.field}, {"reference", is_exact ? "exact" : "next_grid"}};
  if (base.problem.time.stops_once_settled)
    document = with_an_end(document, base.problem.grid, all.front(), session);
  const SeriesRunner runner(document, base.problem.grid, quantity, session);
  for (Series& series : all) {
    (is_exact ? measure : compare_grids)(runner, session, series);
    summary["series"].push_back(to_tree(series));
  }
  return session.finish(
      job.resolved_while_varying({"h", "order"}), summary,
      ConvergeFindings{.field = options.field, .series = std::move(all), .is_exact = is_exact});
}

}  // namespace brink::jobs
