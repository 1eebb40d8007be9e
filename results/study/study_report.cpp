#include "results/study/study_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/plot/pictures.hpp"
#include "results/regions/site_regions.hpp"

namespace brink::results {
namespace {

std::string against_solver(const Comparison& comparison, const char* dots, const std::string& quantity) {
  const auto [lowest, highest] = std::ranges::minmax(comparison.solved);
  return io::line_plot({{.label = dots, .x = comparison.solved, .y = comparison.emulated, .is_joined = false},
                        {.label = "agreement", .x = {lowest, highest}, .y = {lowest, highest}}},
                       "solved", "emulated " + quantity);
}

void add_failures(io::Report& report, const StudySettings& settings, const StudyResult& result) {
  std::vector<io::Words> rows{{"member"}};
  for (const UncertainParameter& parameter : settings.uncertain) rows.front().push_back(parameter.name);
  rows.front().emplace_back("failure");
  for (const Member& member : result.members) {
    if (member.failure.empty()) continue;
    rows.push_back({std::to_string(member.number)});
    for (const double value : member.parameters) rows.back().push_back(fmt::format("{:.6g}", value));
    rows.back().push_back(member.failure);
  }
  if (rows.size() == 1) return;
  report.heading("Members that blew up");
  report.table(rows);
}

void add_validation(io::Report& report, const Validation& validation, const std::string& variable) {
  if (validation.runs == 0) return;
  report.heading("Validation");
  report.paragraph(fmt::format(
      "These are {} fresh runs at random inputs, which neither the emulator nor the regions have seen.",
      validation.runs));
  report.table(coverage_table(validation));
  report.figure(against_solver(validation.values, "cells", variable),
                fmt::format("The emulator against the solver, at random cells of those runs. Its "
                            "root-mean-square error over all cells is {:.3g}.",
                            validation.rmse));
  report.figure(against_solver(validation.passing_cells, "runs", "cells past the limit"),
                "The size of the set that passes the limit, in each of those runs.");
}

}  // namespace

std::vector<io::Words> coverage_table(const Validation& validation) {
  const auto row = [](const char* name, const Coverage& coverage) -> io::Words {
    return {name, fmt::format("{:.1f}%", 100 * coverage.share),
            fmt::format("{:.1f}% to {:.1f}%", 100 * coverage.lower, 100 * coverage.upper)};
  };
  return {{"region", "held in", "95% interval"},
          row("inner", validation.inner),
          row("outer", validation.outer),
          row("both", validation.both)};
}

std::vector<io::Words> sensitivity_table(const StudySettings& settings, const StudyResult& result) {
  std::vector<io::Words> rows{{"input", "alone", "in total"}};
  for (std::size_t d = 0; d < result.sensitivities.size(); ++d) {
    rows.push_back({settings.uncertain[d].name,
                    fmt::format("{:.2f}", std::max(0.0, result.sensitivities[d].first)),
                    fmt::format("{:.2f}", result.sensitivities[d].total)});
  }
  return rows;
}

io::Report report_on(const jobs::StudyFindings& findings, const ReportOpening& opening) {
  const jobs::SiteRegions& found = findings.found;
  const StudySettings& settings = findings.settings;
  const StudyResult& result = findings.result;
  io::Report report = opening.start("Study");
  report.paragraph("Take a new run, with inputs from the stated distributions. " + guarantee_of(found) +
                   " This is a statement about the solver on this grid, not about its discretisation error.");
  add_failures(report, settings, result);
  add_regions(report, found, {});
  report.figure(draw_map(found, found.regions.probability, {}),
                fmt::format("The probability that {}, for each cell alone.", condition_of(found)));
  add_validation(report, result.validation, found.variable);
  report.heading("What drives the area past the limit");
  report.paragraph(
      "Sobol indices from the emulator: the share of that area's variance that each input causes alone, and "
      "together with the others.");
  report.table(sensitivity_table(settings, result));
  return report;
}

}  // namespace brink::results
