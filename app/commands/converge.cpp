#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <set>

#include "app/case_file.hpp"
#include "app/case_start.hpp"
#include "app/commands/commands.hpp"
#include "app/names.hpp"
#include "io/csv_writer.hpp"
#include "io/pictures.hpp"
#include "platform/require.hpp"

namespace brink::app {
namespace {

/// One scheme on every grid. The orders are of the L2 error.
struct Series {
  int order = 0;
  std::string precision;
  std::vector<Index> cells;
  std::vector<double> l1;
  std::vector<double> l2;
  std::vector<double> linf;

  [[nodiscard]] std::string label() const { return fmt::format("WENO{} {}", order, precision); }
  [[nodiscard]] std::vector<double> local_orders() const {
    std::vector<double> orders;
    for (std::size_t i = 0; i + 1 < cells.size(); ++i) {
      orders.push_back(fitted_order(std::span(cells).subspan(i, 2), std::span(l2).subspan(i, 2)));
    }
    return orders;
  }
};

Quantity measured_quantity(io::Job& job, const Case& base, const std::string& field) {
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
void check_runs(Invocation& invocation, const Grid& grid, const Series& series) {
  for (const Index cells : series.cells) {
    io::Job job(variant(invocation.document(), grid, series, cells));
    const Problem problem = read_case(job).problem;
    job["grid"]["cells"].blame([&] { require_room(problem, invocation.execution()); });
  }
}

void measure(Invocation& invocation, const Grid& grid, Quantity quantity, Series& series) {
  for (const Index cells : series.cells) {
    io::Job job(variant(invocation.document(), grid, series, cells));
    Case run_case = read_case(job);
    run_case.problem.probes.clear();
    std::ranges::for_each(cautions(run_case.problem), invocation.warner());
    const std::string task = fmt::format("{}, {} cells", series.label(), cells);
    Execution execution = invocation.execution();
    execution.on_progress = [&](std::string_view, double fraction) {
      invocation.execution().report(task, fraction);
    };
    Simulation simulation = start_simulation(job, run_case.problem, execution);
    try {
      invocation.compute([&] { simulation.advance(); });
    } catch (const NumericalError& error) {
      throw NumericalError(fmt::format("with {}, {}", task, error.what()));
    }
    if (simulation.time() < run_case.problem.time.end) {
      invocation.warn(
          fmt::format("with {}, max_steps stopped the run before its end, so the orders mean little", task));
    }
    const ErrorNorms error = error_norms(simulation.field(quantity), run_case.exact.at(quantity),
                                         simulation.time(), invocation.ranks());
    series.l1.push_back(error.l1);
    series.l2.push_back(error.l2);
    series.linf.push_back(error.linf);
  }
}

enum class Digits { few, all };

std::vector<io::Words> tabulate(const std::vector<Series>& all, Digits digits) {
  const auto error = [&](double value) {
    return fmt::format(fmt::runtime(digits == Digits::few ? "{:.4e}" : "{}"), value);
  };
  const auto order = [&](double value) {
    return fmt::format(fmt::runtime(digits == Digits::few ? "{:.2f}" : "{}"), value);
  };
  std::vector<io::Words> rows{
      {"order", "precision", "cells", "l1", "l2", "linf", "local_order", "fitted_order"}};
  for (const Series& series : all) {
    for (std::size_t i = 0; i < series.cells.size(); ++i) {
      const bool shows_fit = digits == Digits::all || i + 1 == series.cells.size();
      rows.push_back({std::to_string(series.order), series.precision, std::to_string(series.cells[i]),
                      error(series.l1[i]), error(series.l2[i]), error(series.linf[i]),
                      i == 0 ? "" : order(series.local_orders()[i - 1]),
                      shows_fit ? order(fitted_order(series.cells, series.l2)) : ""});
    }
  }
  return rows;
}

void write_results(Invocation& invocation, const std::vector<Series>& all, const io::Json& settings) {
  io::Json summary = io::Json::array();
  std::vector<io::Curve> curves;
  for (const Series& series : all) {
    summary.push_back({{"order", series.order},
                       {"precision", series.precision},
                       {"cells", series.cells},
                       {"l1", series.l1},
                       {"l2", series.l2},
                       {"linf", series.linf},
                       {"local_orders", series.local_orders()},
                       {"fitted_order", fitted_order(series.cells, series.l2)}});
    curves.push_back(
        {.label = series.label(), .x = {series.cells.begin(), series.cells.end()}, .y = series.l2});
  }
  const std::vector<io::Words> rows = tabulate(all, Digits::few);
  for (const io::Words& row : rows) invocation.print(fmt::format("{:>12}", fmt::join(row, " ")));
  io::write_csv(invocation.output("convergence.csv"), tabulate(all, Digits::all));

  io::Report report = invocation.start_report("Convergence");
  report.figure(io::log_plot(curves, "cells along x", "L2 error in " + invocation.options().field),
                "The root-mean-square error at the end time. An order is minus a slope in this plot.");
  report.table(rows);
  invocation.write_report(report, settings);
  invocation.finish(settings, {{"field", invocation.options().field}, {"series", summary}});
}

}  // namespace

void converge(Invocation& invocation) {
  Options options = invocation.options();
  const std::set<Index> cells(options.cells.begin(), options.cells.end());
  require(cells.size() >= 2, "--cells needs at least two different sizes, such as 16,32,64");
  io::Job job(invocation.document());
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
      check_runs(invocation, base.problem.grid, all.back());
    }
  }
  invocation.begin();
  for (Series& series : all) measure(invocation, base.problem.grid, quantity, series);
  if (invocation.ranks().is_root()) write_results(invocation, all, job.resolved());
}

}  // namespace brink::app
