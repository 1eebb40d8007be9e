#include <fmt/ranges.h>

#include "io/plot/pictures.hpp"
#include "io/table/csv_writer.hpp"
#include "results/commands.hpp"

namespace brink::results {
namespace {

using Series = jobs::ConvergeFindings::Series;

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
  if (digits == Digits::all)
    rows[0].insert(rows[0].end(),
                   {"local_order_l1", "fitted_order_l1", "local_order_linf", "fitted_order_linf"});
  for (const Series& series : all) {
    for (std::size_t i = 0; i < series.cells.size(); ++i) {
      const bool shows_fit = digits == Digits::all || i + 1 == series.cells.size();
      io::Words row{std::to_string(series.order), series.precision,    std::to_string(series.cells[i]),
                    error(series.l1[i]),          error(series.l2[i]), error(series.linf[i])};
      for (const Series::Orders* const norm : {&series.l2_orders, &series.l1_orders, &series.linf_orders})
        row.insert(row.end(),
                   {i == 0 ? "" : order(norm->local[i - 1]), shows_fit ? order(norm->fitted) : ""});
      row.resize(rows[0].size());
      rows.push_back(std::move(row));
    }
  }
  return rows;
}

constexpr const char* differences_note =
    "The case has no exact solution, so each error is the difference from the next grid.";
constexpr const char* norms_note = "Those orders are of the L2 error. The fitted orders in each norm are:";

std::vector<io::Words> orders_by_norm(const std::vector<Series>& all) {
  std::vector<io::Words> rows{{"scheme", "l1", "l2", "linf"}};
  for (const Series& series : all) {
    io::Words& row = rows.emplace_back(io::Words{series.label()});
    for (const double order : {series.l1_orders.fitted, series.l2_orders.fitted, series.linf_orders.fitted})
      row.push_back(fmt::format("{:.2f}", order));
  }
  return rows;
}

constexpr const char* probes_note =
    "At the probes, on each grid and extrapolated from the last three, unless those do not settle yet:";

std::vector<io::Words> probe_table(const std::vector<Series>& all) {
  const auto word = [](const Tree& value) {
    return value.is_null() ? "none" : fmt::format("{:.5g}", value.number());
  };
  std::vector<io::Words> rows{{"scheme", "probe", "quantity", "values", "order", "extrapolated"}};
  for (const Series& series : all) {
    for (const std::string& probe : series.probes.keys()) {
      for (const char* const key : {"peak_overpressure", "impulse", "arrival", "p"}) {
        const Tree& own = series.probes[probe][key];
        io::Words values;
        for (const Tree& value : own["values"].items()) values.push_back(word(value));
        rows.push_back({series.label(), probe, key, fmt::format("{}", fmt::join(values, ", ")),
                        word(own["order"]), word(own["extrapolated"])});
      }
    }
  }
  return rows;
}

}  // namespace

void describe(const jobs::ConvergeFindings& findings, const Tree& /*summary*/, Text& text) {
  if (!findings.is_exact) text.line("{}", differences_note);
  for (const io::Words& row : tabulate(findings.series, Digits::few))
    text.line("{:>12}", fmt::join(row, " "));
  text.line("{}", norms_note);
  text.table(orders_by_norm(findings.series));
  if (findings.series.front().probes.size() == 0) return;
  text.line("{}", probes_note);
  text.table(probe_table(findings.series));
}

io::Report report_on(const jobs::ConvergeFindings& findings, const ReportOpening& opening) {
  std::vector<io::Curve> curves;
  curves.reserve(findings.series.size());
  for (const Series& series : findings.series)
    curves.push_back(
        {.label = series.label(), .x = {series.cells.begin(), series.cells.end()}, .y = series.l2});
  io::Words orders;
  for (const Series& series : findings.series)
    orders.push_back(fmt::format("{:.2f} with {}", series.l2_orders.fitted, series.label()));
  io::Report report = opening.start("Convergence",
                                    {fmt::format("The root-mean-square error in {} falls at order {}.",
                                                 findings.field, fmt::join(orders, ", "))},
                                    {"The orders hold for these grids and this end time. At a shock, no "
                                     "scheme does better than first order.",
                                     "They say nothing of how well the equations describe a real gas."});
  report.heading("Errors");
  if (!findings.is_exact) report.paragraph(differences_note);
  report.figure(io::log_plot(curves, "cells along x", "L2 error in " + findings.field),
                "The root-mean-square error at the end time. An order is minus a slope in this plot.");
  report.table(tabulate(findings.series, Digits::few));
  report.paragraph(norms_note);
  report.table(orders_by_norm(findings.series));
  if (findings.series.front().probes.size() == 0) return report;
  report.paragraph(probes_note);
  report.table(probe_table(findings.series));
  return report;
}

void write_files(const jobs::ConvergeFindings& findings, const Saving& saving) {
  io::write_csv(saving.to.file("convergence.csv"), tabulate(findings.series, Digits::all));
}

}  // namespace brink::results
