#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "jobs/arrays.hpp"
#include "jobs/commands.hpp"
#include "jobs/flow/case_file.hpp"
#include "jobs/flow/case_start.hpp"
#include "jobs/names.hpp"
#include "platform/require.hpp"

namespace brink::jobs {
namespace {

using Series = ConvergeFindings::Series;

Quantity measured_quantity(io::JobReader& job, const Case& base, const std::string& field) {
  if (base.exact.empty()) job["exact"].fail("converge needs an exact solution");
  io::Words known;
  for (const auto& exact : base.exact) {
    known.push_back(io::name_of(quantity_names, exact.first));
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

void measure(const io::Document& document, const Grid& grid, Quantity quantity, Session& session,
             Series& series) {
  for (const Index cells : series.cells) {
    if (session.should_stop()) throw Cancelled();
    io::JobReader job(variant(document, grid, series, cells));
    Case run_case = read_case(job);
    run_case.problem.probes.clear();
    std::ranges::for_each(scheme_warnings(run_case.problem), session.warner());
    const std::string task = fmt::format("{}, {} cells", series.label(), cells);
    Execution execution = session.pausing_execution();
    execution.on_progress = [&task, report = execution.on_progress](std::string_view, double fraction) {
      report(task, fraction);
    };
    Simulation simulation = start_simulation(job, run_case.problem, execution);
    try {
      session.compute([&] { simulation.advance(); });
    } catch (const NumericalError& error) {
      throw NumericalError(fmt::format("with {}, {}", task, error.what()));
    }
    if (!simulation.finished()) throw Cancelled();
    if (simulation.time() < run_case.problem.time.end) {
      session.warn(
          fmt::format("with {}, max_steps stopped the run before its end, so the orders mean little", task));
    }
    const ErrorNorms error = error_norms(simulation.field(quantity), run_case.exact.at(quantity),
                                         simulation.time(), session.ranks());
    series.l1.push_back(error.l1);
    series.l2.push_back(error.l2);
    series.linf.push_back(error.linf);
  }
  for (std::size_t i = 0; i + 1 < series.cells.size(); ++i)
    series.local_orders.push_back(
        fitted_order(std::span(series.cells).subspan(i, 2), std::span(series.l2).subspan(i, 2)));
  series.fitted_order = fitted_order(series.cells, series.l2);
}

Tree to_tree(const Series& series) {
  return {{"order", series.order},
          {"precision", series.precision},
          {"cells", series.cells},
          {"l1", series.l1},
          {"l2", series.l2},
          {"linf", series.linf},
          {"local_orders", series.local_orders},
          {"fitted_order", series.fitted_order}};
}

}  // namespace

/// A row for each series and grid. A series' first row has no local order.
void ConvergeFindings::add_arrays(JobResult& result) const {
  Table numbers{.names = {"cells", "l1", "l2", "linf", "local_order", "fitted_order"}};
  Column orders;
  Column precisions;
  for (const Series& one : series) {
    for (std::size_t i = 0; i < one.cells.size(); ++i) {
      orders.numbers.push_back(one.order);
      precisions.text.push_back(one.precision);
      numbers.values.insert(numbers.values.end(),
                            {static_cast<double>(one.cells[i]), one.l1[i], one.l2[i], one.linf[i],
                             i == 0 ? NAN : one.local_orders[i - 1], one.fitted_order});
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
  io::JobReader job(input.document);
  const Case base = read_case(job);
  const Quantity quantity = measured_quantity(job, base, options.field);
  if (options.orders.empty()) options.orders = {base.problem.scheme.order};
  if (options.precisions.empty())
    options.precisions = {io::name_of(precision_names, base.problem.scheme.precision)};

  std::vector<Series> all;
  for (const int order : options.orders) {
    for (const std::string& precision : options.precisions) {
      all.push_back(
          {.order = order, .precision = io::lowercase(precision), .cells = {cells.begin(), cells.end()}});
      check_runs(input.document, base.problem.grid, all.back(), session.execution());
    }
  }
  session.begin();
  Tree summary{{"field", options.field}};
  for (Series& series : all) {
    measure(input.document, base.problem.grid, quantity, session, series);
    summary["series"].push_back(to_tree(series));
  }
  return session.finish(job.resolved(), summary,
                        ConvergeFindings{.field = options.field, .series = std::move(all)});
}

}  // namespace brink::jobs
