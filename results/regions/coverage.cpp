#include <algorithm>
#include <cmath>

#include "io/plot/pictures.hpp"
#include "results/commands.hpp"

namespace brink::results {
namespace {

std::string heading_of(const jobs::CoverageFindings& findings) {
  return fmt::format(
      "The shares of {} replicates in which the regions held. Each alone should reach {:g}, with a standard "
      "error of {:.2g}. The errors are {}, and the band is the mean share of the sites between the two "
      "regions.",
      findings.replicates, findings.nominal, findings.standard_error,
      findings.errors == Errors::robust ? "robust" : "Gaussian");
}

std::vector<io::Words> tabulate(const jobs::CoverageFindings& findings) {
  std::vector<io::Words> rows{{"precision", "tolerance", "inner", "outer", "both", "band"}};
  for (std::size_t k = 0; k < findings.measured.size(); ++k) {
    const MeasuredCoverage& measured = findings.measured[k];
    const bool is_mixed = findings.simulations[k].precision == SimulationPrecision::mixed;
    const std::optional<double> given = findings.simulations[k].tolerance;
    const std::string asked = given ? fmt::format("{:g}", *given) : "auto";
    rows.push_back({is_mixed ? "mixed" : "fp64", is_mixed ? asked : "", fmt::format("{:.3f}", measured.inner),
                    fmt::format("{:.3f}", measured.outer), fmt::format("{:.3f}", measured.both),
                    fmt::format("{:.3f}", measured.band)});
  }
  return rows;
}

std::string tolerance_plot(const std::vector<double>& tolerances,
                           const std::vector<MeasuredCoverage>& results, double nominal) {
  io::Curve inner{.label = "inner", .is_joined = false};
  io::Curve outer{.label = "outer", .is_joined = false};
  for (std::size_t k = 0; k < tolerances.size(); ++k) {
    inner.x.push_back(std::log10(tolerances[k]));
    inner.y.push_back(results[k].inner);
    outer.y.push_back(results[k].outer);
  }
  outer.x = inner.x;
  const auto level = [&](const char* label, double value) -> io::Curve {
    return {.label = label,
            .x = {std::ranges::min(inner.x) - 1, std::ranges::max(inner.x) + 1},
            .y = {value, value}};
  };
  return io::line_plot({inner, outer, level("inner in FP64", results.back().inner),
                        level("outer in FP64", results.back().outer), level("stated", nominal)},
                       "log10 of the tolerance", "coverage");
}

std::string running_plot(const MeasuredCoverage& result, double nominal) {
  const auto counts = [&](const char* label, const std::vector<bool>& held) {
    io::Curve curve{.label = label};
    double sum = 0;
    for (std::size_t r = 1; r <= held.size(); ++r) {
      sum += held[r - 1] ? 1 : 0;
      if (10 * r < held.size()) continue;
      curve.x.push_back(static_cast<double>(r));
      curve.y.push_back(sum / static_cast<double>(r));
    }
    return curve;
  };
  const auto last = static_cast<double>(result.inner_held.size());
  return io::line_plot({counts("inner", result.inner_held),
                        counts("outer", result.outer_held),
                        {.label = "stated", .x = {0, last}, .y = {nominal, nominal}}},
                       "replicates", "coverage so far");
}

}  // namespace

void describe(const jobs::CoverageFindings& findings, const Tree& /*summary*/, Text& text) {
  text.line("{}", heading_of(findings));
  text.table(tabulate(findings));
}

io::Report report_on(const jobs::CoverageFindings& findings, const ReportOpening& opening) {
  const MeasuredCoverage& last = findings.measured.back();
  io::Report report = opening.start(
      "Coverage",
      {fmt::format("The inner region held in {:.1f}% and the outer in {:.1f}% of {} repeated surveys, where "
                   "{:g}% was stated.",
                   100 * last.inner, 100 * last.outer, findings.replicates, 100 * findings.nominal)},
      {"The shares are for this kind of field, this many observations and this limit. A rougher field may do "
       "worse.",
       fmt::format("Chance alone moves them by up to {:.1f} points.", 200 * findings.standard_error)});
  report.heading("Shares");
  report.paragraph(heading_of(findings));
  report.table(tabulate(findings));
  if (!findings.tolerances.empty()) {
    report.figure(tolerance_plot(findings.tolerances, findings.measured, findings.nominal),
                  "Mixed precision against FP64, on the same replicates.");
  }
  report.figure(running_plot(findings.measured.back(), findings.nominal),
                "The last row of the table, as the replicates add up.");
  return report;
}

}  // namespace brink::results
