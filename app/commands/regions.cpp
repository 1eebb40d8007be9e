#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "app/commands/commands.hpp"
#include "app/kriging_results.hpp"
#include "app/region_results.hpp"
#include "app/regions_job.hpp"
#include "platform/blas.hpp"
#include "platform/require.hpp"

namespace brink::app {
namespace {

constexpr const char* exact_note =
    "The field was taken as exact: no uncertainty was modelled, and the two regions coincide.";

/// Adds the comparison to the summary, and returns it as a sentence.
std::string compare_with_truth(const RegionsJob& task, const Regions& regions, io::Json& summary) {
  const RegionCheck check = check_regions(regions, task.sites.truth.values, task.problem.regions);
  summary["truth"] = {
      {"cells", check.cells}, {"inner_holds", check.inner_holds}, {"outer_holds", check.outer_holds}};
  return fmt::format(
      "The true field passes the limit at {} sites. The inner region {}, and the outer region {}.",
      check.cells, check.inner_holds ? "holds" : "fails", check.outer_holds ? "holds" : "fails");
}

std::string assumptions(const RegionsProblem& problem) {
  return fmt::format(
      " This assumes that {} is Gaussian, with the covariance and trend below{}. It says nothing of places "
      "between the sites.",
      problem.transform == Transform::log ? "the field's logarithm" : "the field",
      problem.covariance.is_complete() ? "" : ", and takes the fitted covariance as known");
}

void write_results(Invocation& invocation, const io::Json& settings, const RegionsJob& task,
                   const KrigedRegions& found) {
  const RegionsProblem& problem = task.problem;
  const bool in_degrees = problem.coordinates == Coordinates::lonlat;
  const RegionResults results{.variable = task.variable,
                              .sites = task.sites,
                              .regions = found.regions,
                              .settings = problem.regions,
                              .in_degrees = in_degrees,
                              .is_logarithm = problem.transform == Transform::log && !task.is_exact};
  results.write_files(invocation, settings);
  if (!task.is_exact && !problem.covariance.is_complete())
    invocation.print(fmt::format("The fitted covariance is {}.", describe(found.covariance)));
  results.print(invocation);
  io::Json summary = results.summary();
  summary["uncertainty_modelled"] = !task.is_exact && found.covariance.variance > 0;
  summary.update(summarise(found));

  io::Report report = invocation.start_report("Confidence regions");
  if (task.is_exact) invocation.print(exact_note);
  report.paragraph(task.is_exact ? exact_note : results.guarantee() + assumptions(problem));
  results.add_to(report, task.is_exact ? Table{} : problem.locations);
  if (const auto& truth = task.sites.truth.values; !truth.empty() && all_finite(truth)) {
    const std::string verdict = compare_with_truth(task, found.regions, summary);
    if (!task.is_exact) {
      invocation.print(verdict);
      report.paragraph(verdict);
    }
  }
  add_model_checks(report, found, in_degrees ? ", km" : "");
  add_precision_map(report, found);
  invocation.write_report(report, settings);
  invocation.finish(settings, summary);
}

}  // namespace

void regions(Invocation& invocation) {
  io::Job job(invocation.document());
  RegionsJob task;
  invocation.ranks().together([&] {
    task = read_regions_job(job, invocation.warner());
    if (!task.is_exact) load_blas(invocation.execution().device);
  });
  invocation.begin();
  const KrigedRegions found = invocation.compute([&] {
    if (task.is_exact)
      return KrigedRegions{.regions = threshold_field(task.problem.observations, task.problem.regions)};
    return find_regions(task.problem, invocation.execution());
  });
  std::ranges::for_each(found.warnings, invocation.warner());
  invocation.ranks().on_root([&] { write_results(invocation, job.resolved(), task, found); });
}

}  // namespace brink::app
