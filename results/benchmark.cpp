#include <algorithm>

#include "io/plot/pictures.hpp"
#include "results/commands.hpp"

namespace brink::results {
namespace {

std::string to_word(const bench::Cell& cell) {
  if (const auto* number = std::get_if<double>(&cell)) return fmt::format("{:.4g}", *number);
  return std::visit([](const auto& value) { return fmt::format("{}", value); }, cell);
}

std::vector<io::Words> words_in(const bench::Result& table) {
  std::vector<io::Words> rows{table.columns};
  for (const auto& row : table.rows)
    std::ranges::transform(row, std::back_inserter(rows.emplace_back()), to_word);
  return rows;
}

/// Of the plain scheme's steps on one grid, as in figure 4 of Hatayama et al. (2026).
std::string roofline(const Tree& summary, const std::string& cells) {
  const Tree& ceilings = summary["ceilings"][0];
  const double bytes = ceilings["gigabytes"].number();
  std::vector<io::Curve> curves;
  for (const std::string precision : {"fp64", "fp32"}) {
    const double peak = ceilings[precision + "_giga_operations"].number();
    curves.push_back({.label = precision + " ceiling",
                      .x = {std::min(1.0, peak / bytes), peak / bytes, 1000},
                      .y = {std::min(bytes, peak), peak, peak}});
  }
  for (const Tree& step : summary["step"].items()) {
    if (step["cells"] != cells || step["scheme"] != "plain") continue;
    auto curve = std::ranges::find(curves, step["precision"].text(), &io::Curve::label);
    if (curve == curves.end())
      curve = curves.insert(curve, {.label = step["precision"].text(), .is_joined = false});
    curve->x.push_back(step["intensity"].number());
    curve->y.push_back(step["giga_operations"].number());
    // The other placements stand straight above or below fp64's.
    if (curve->label == "fp64" || curve->label == "df")
      curve->notes.push_back(std::to_string(step["order"].integer()));
  }
  return io::log_plot(curves, "operations a byte", "10⁹ operations a second");
}

}  // namespace

void describe(const jobs::BenchmarkFindings& findings, const Tree& /*summary*/, Text& text) {
  for (const bench::Result& table : findings.tables) {
    text.line("{}", table.caption);
    text.table(words_in(table));
    text.line("");
  }
}

io::Report report_on(const jobs::BenchmarkFindings& findings, const ReportOpening& opening) {
  const Tree& summary = opening.summary;
  const char* const device = summary["device"] == "gpu" ? "GPU" : "CPU";
  io::Words caveats{"The figures are from one run on this machine, and other work on it lowers them."};
  if (summary["settings"]["quick"].boolean())
    caveats.emplace_back("The sizes were tiny, so the figures mean little.");
  std::string answer = fmt::format("The tables below were measured on this machine's {}.", device);
  if (summary.contains("step")) {
    const Tree& first = summary["step"][0];
    answer =
        fmt::format("On this machine's {}, WENO5 in FP64 takes {:.3g} ns for a cell and stage on {} cells.",
                    device, first["nanoseconds"].number(), first["cells"].text());
  }
  io::Report report = opening.start("Benchmark", {answer}, caveats);
  for (const bench::Result& table : findings.tables) {
    report.heading(table.name);
    report.paragraph(table.caption + '.');
    report.table(words_in(table));
    if (table.name != "step") continue;
    for (const bench::Cell& cells : {table.rows.front().front(), table.rows.back().front()}) {
      report.figure(
          roofline(summary, to_word(cells)),
          fmt::format(
              "The roofline on {} cells, with the order beside each column of dots. The slope is the "
              "memory's ceiling. Only the reconstructions' operations are counted, a multiply-add as one.",
              to_word(cells)));
    }
  }
  return report;
}

}  // namespace brink::results
