#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "app/commands/commands.hpp"
#include "app/region_results.hpp"
#include "app/regions_job.hpp"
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

}  // namespace

void regions(Invocation& invocation) {
  io::Job job(invocation.document());
  const RegionsJob task = read_regions_job(job, invocation.warner());
  const RegionsProblem& problem = task.problem;
  invocation.begin();
  const KrigedRegions found = invocation.compute([&] {
    if (task.is_exact)
      return KrigedRegions{.regions = threshold_field(problem.observations, problem.regions)};
    return job["observations"].blame([&] { return find_regions(problem, invocation.execution()); });
  });
  for (const std::string& warning : found.warnings) invocation.warn(warning);
  if (!task.is_exact) job["simulation"]["tile_size"].record(found.tile_size);

  const RegionResults results{
      .variable = task.variable, .sites = task.sites, .regions = found.regions, .settings = problem.regions};
  results.write_files(invocation, job.resolved());
  results.print(invocation);
  io::Json summary = results.summary();
  summary.update(
      {{"uncertainty_modelled", !task.is_exact},
       {"covariance", job.resolved().value("covariance", io::Json())},
       {"simulated_sites", found.simulated_sites},
       {"tiles", {{"fp64", found.tiles.fp64}, {"fp32", found.tiles.fp32}, {"fp16", found.tiles.fp16}}},
       {"jitter", {{"observations", found.observation_jitter}, {"simulation", found.simulation_jitter}}}});

  io::Report report = invocation.start_report("Confidence regions");
  if (task.is_exact) {
    invocation.print(exact_note);
    report.paragraph(exact_note);
  } else {
    report.paragraph(
        results.guarantee() +
        " This assumes a Gaussian field with the stated covariance and trend, and says nothing of "
        "places between the sites.");
  }
  results.add_to(report, task.is_exact ? Table{} : problem.locations);
  if (const auto& truth = task.sites.truth.values; !truth.empty() && all_finite(truth)) {
    const std::string verdict = compare_with_truth(task, found.regions, summary);
    invocation.print(verdict);
    report.paragraph(verdict);
  }
  invocation.write_report(report, job.resolved());
  invocation.finish(job.resolved(), summary);
}

}  // namespace brink::app
