#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "app/commands/commands.hpp"
#include "app/regions_job.hpp"
#include "io/pictures.hpp"
#include "platform/blas.hpp"

namespace brink::app {
namespace {

/// The job's own way of simulating, or mixed precision at each tolerance and then FP64.
std::vector<SimulationSettings> sweep(SimulationSettings settings, const std::vector<double>& tolerances) {
  if (tolerances.empty()) return {settings};
  std::vector<SimulationSettings> all;
  settings.precision = SimulationPrecision::mixed;
  for (const double tolerance : tolerances) {
    settings.tolerance = tolerance;
    all.push_back(settings);
  }
  settings.precision = SimulationPrecision::fp64;
  all.push_back(settings);
  return all;
}

std::string plot(const std::vector<double>& tolerances, const std::vector<MeasuredCoverage>& results,
                 double nominal) {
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

void coverage(Invocation& invocation) {
  io::Job job(invocation.document());
  const CoverageJob task = read_coverage_job(job);
  const std::vector<double>& tolerances = invocation.options().tolerances;
  const std::vector<SimulationSettings> simulations = sweep(task.problem.simulation, tolerances);
  invocation.begin();
  load_blas(invocation.execution().device);
  const std::vector<MeasuredCoverage> results = invocation.compute(
      [&] { return measure_coverage(task.problem, task.experiment, simulations, invocation.execution()); });

  const double nominal = 1 - task.problem.regions.alpha();
  const double error = std::sqrt(nominal * (1 - nominal) / static_cast<double>(task.experiment.replicates));
  std::vector<io::Words> rows{{"precision", "tolerance", "inner", "outer", "both"}};
  io::Json list = io::Json::array();
  for (std::size_t k = 0; k < results.size(); ++k) {
    const MeasuredCoverage& result = results[k];
    const bool is_mixed = simulations[k].precision == SimulationPrecision::mixed;
    const std::optional<double> given = simulations[k].tolerance;
    const io::Json tolerance = given ? io::Json(*given) : io::Json("auto");
    const std::string asked = given ? fmt::format("{:g}", *given) : "auto";
    rows.push_back({is_mixed ? "mixed" : "fp64", is_mixed ? asked : "", fmt::format("{:.3f}", result.inner),
                    fmt::format("{:.3f}", result.outer), fmt::format("{:.3f}", result.both)});
    list.push_back({{"precision", rows.back()[0]},
                    {"tolerance", is_mixed ? tolerance : io::Json()},
                    {"inner", result.inner},
                    {"outer", result.outer},
                    {"both", result.both}});
    std::ranges::for_each(result.warnings, invocation.warner());
    if (std::min(result.inner, result.outer) < nominal - 3 * error)
      invocation.warn("a coverage is more than 3 standard errors short");
  }
  const std::string heading = fmt::format(
      "The shares of {} replicates in which the regions held. Each alone should reach {:g}, with a standard "
      "error of {:.2g}.",
      task.experiment.replicates, nominal, error);
  invocation.print(heading);
  invocation.print_table(rows);

  invocation.ranks().on_root([&] {
    io::Report report = invocation.start_report("Coverage");
    report.paragraph(heading);
    report.table(rows);
    if (!tolerances.empty())
      report.figure(plot(tolerances, results, nominal),
                    "Mixed precision against FP64, on the same replicates.");
    report.figure(running_plot(results.back(), nominal),
                  "The last row of the table, as the replicates add up.");
    invocation.write_report(report, job.resolved());
    invocation.finish(job.resolved(), {{"coverage", list}, {"standard_error", error}});
  });
}

}  // namespace brink::app
