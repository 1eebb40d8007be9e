#include <algorithm>
#include <cmath>

#include "jobs/commands.hpp"
#include "jobs/regions/regions_job.hpp"
#include "platform/linalg/blas.hpp"
#include "platform/require.hpp"

namespace brink::jobs {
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

Tree to_tree(const SimulationSettings& settings, const MeasuredCoverage& measured) {
  const bool is_mixed = settings.precision == SimulationPrecision::mixed;
  const Tree tolerance = settings.tolerance ? Tree(*settings.tolerance) : Tree("auto");
  return {{"precision", is_mixed ? "mixed" : "fp64"},
          {"tolerance", is_mixed ? tolerance : Tree()},
          {"inner", measured.inner},
          {"outer", measured.outer},
          {"both", measured.both}};
}

}  // namespace

JobResult coverage(const Input& input, const CoverageOptions& options, Session& session) {
  for (const double tolerance : options.tolerances) {
    require(tolerance >= CoverageOptions::smallest_tolerance && tolerance <= 1,
            "a tolerance must be from {} to 1, not {}", CoverageOptions::smallest_tolerance, tolerance);
  }
  io::JobReader job(input.document);
  const CoverageJob task = read_coverage_job(job, input.attachments, session.warner());
  const double nominal = 1 - task.problem.regions.alpha();
  const Index replicates = task.experiment.replicates;
  CoverageFindings findings{
      .tolerances = options.tolerances,
      .simulations = sweep(task.problem.simulation, options.tolerances),
      .replicates = replicates,
      .nominal = nominal,
      .standard_error = std::sqrt(nominal * (1 - nominal) / static_cast<double>(replicates))};
  session.begin();
  load_blas(session.execution().device);
  findings.measured = session.compute([&] {
    return measure_coverage(task.problem, task.experiment, findings.simulations, session.execution());
  });

  Tree summary;
  for (std::size_t k = 0; k < findings.measured.size(); ++k) {
    const MeasuredCoverage& measured = findings.measured[k];
    summary["coverage"].push_back(to_tree(findings.simulations[k], measured));
    std::ranges::for_each(measured.warnings, session.warner());
    if (std::min(measured.inner, measured.outer) < nominal - 3 * findings.standard_error)
      session.warn("a coverage is more than 3 standard errors short");
  }
  summary["standard_error"] = findings.standard_error;
  return session.finish(job.resolved(), summary, std::move(findings));
}

}  // namespace brink::jobs
