#include <algorithm>
#include <cmath>

#include "jobs/commands.hpp"
#include "jobs/names.hpp"
#include "jobs/regions/coverage_job.hpp"
#include "jobs/regions/place_checks.hpp"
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
          {"both", measured.both},
          {"band", measured.band}};
}

CoverageFindings plan(const RegionsProblem& problem, Index replicates, const CoverageOptions& options) {
  const double nominal = 1 - problem.regions.alpha();
  return {.tolerances = options.tolerances,
          .simulations = sweep(problem.simulation, options.tolerances),
          .replicates = replicates,
          .nominal = nominal,
          .standard_error = std::sqrt(nominal * (1 - nominal) / static_cast<double>(replicates)),
          .errors = problem.chosen_errors()};
}

CoverageFindings cover_synthetic_fields(io::JobReader& job, const Input& input,
                                        const CoverageOptions& options, Session& session) {
  const SyntheticCoverageJob task = read_synthetic_job(job, input.attachments, session.warner());
  CoverageFindings findings = plan(task.problem, task.experiment.replicates, options);
  session.begin(job.files());
  load_blas(session.execution().device);
  findings.measured = session.compute([&] {
    return measure_coverage(task.problem, task.experiment, findings.simulations, session.execution());
  });
  return findings;
}

CoverageFindings cover_real_field(io::JobReader& job, const Input& input, const CoverageOptions& options,
                                  Session& session) {
  FieldCoverageJob task;
  session.ranks().together([&] { task = read_field_coverage_job(job, input.attachments, session.warner()); });
  check_places(task.regions, session);
  CoverageFindings findings = plan(task.regions.problem, task.replicates, options);
  session.begin(job.files());
  load_blas(session.execution().device);
  findings.measured = session.compute([&] {
    std::vector<MeasuredCoverage> all;
    all.reserve(findings.simulations.size());
    for (const SimulationSettings& simulation : findings.simulations) {
      all.push_back(measure_coverage([&](Index replicate) { return task.trial(replicate, simulation); },
                                     task.replicates, session.execution()));
    }
    return all;
  });
  return findings;
}

}  // namespace

JobResult coverage(const Input& input, const CoverageOptions& options, Session& session) {
  for (const double tolerance : options.tolerances) {
    require(tolerance >= CoverageOptions::smallest_tolerance && tolerance <= 1,
            "a tolerance must be from {} to 1, not {}", CoverageOptions::smallest_tolerance, tolerance);
  }
  io::JobReader job(input.document);
  CoverageFindings findings =
      (covers_a_real_field(job) ? cover_real_field : cover_synthetic_fields)(job, input, options, session);

  Tree summary;
  for (std::size_t k = 0; k < findings.measured.size(); ++k) {
    const MeasuredCoverage& measured = findings.measured[k];
    summary["coverage"].push_back(to_tree(findings.simulations[k], measured));
    std::ranges::for_each(measured.warnings, session.warner());
    if (std::min(measured.inner, measured.outer) < findings.nominal - 3 * findings.standard_error)
      session.warn("a coverage is more than 3 standard errors short");
  }
  summary["errors"] = io::name_of(errors_names, findings.errors);
  summary["standard_error"] = findings.standard_error;
  if (!options.tolerances.empty())
    session.note_option("--tolerances", fmt::format("{}", fmt::join(options.tolerances, ",")));
  return session.finish(job.resolved(), summary, std::move(findings));
}

}  // namespace brink::jobs
