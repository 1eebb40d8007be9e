#include <fmt/format.h>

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
  for (const Series& series : all) {
    for (std::size_t i = 0; i < series.cells.size(); ++i) {
      const bool shows_fit = digits == Digits::all || i + 1 == series.cells.size();
      rows.push_back({std::to_string(series.order), series.precision, std::to_string(series.cells[i]),
                      error(series.l1[i]), error(series.l2[i]), error(series.linf[i]),
                      i == 0 ? "" : order(series.local_orders[i - 1]),
                      shows_fit ? order(series.fitted_order) : ""});
    }
  }
  return rows;
}

}  // namespace

void describe(const jobs::ConvergeFindings& findings, const Tree& /*summary*/, Text& text) {
  for (const io::Words& row : tabulate(findings.series, Digits::few))
    text.line("{:>12}", fmt::join(row, " "));
}

io::Report report_on(const jobs::ConvergeFindings& findings, const ReportOpening& opening) {
  std::vector<io::Curve> curves;
  curves.reserve(findings.series.size());
  for (const Series& series : findings.series)
    curves.push_back(
        {.label = series.label(), .x = {series.cells.begin(), series.cells.end()}, .y = series.l2});
  io::Report report = opening.start("Convergence");
  report.figure(io::log_plot(curves, "cells along x", "L2 error in " + findings.field),
                "The root-mean-square error at the end time. An order is minus a slope in this plot.");
  report.table(tabulate(findings.series, Digits::few));
  return report;
}

void write_files(const jobs::ConvergeFindings& findings, const Saving& saving) {
  io::write_csv(saving.to.file("convergence.csv"), tabulate(findings.series, Digits::all));
}

}  // namespace brink::results
