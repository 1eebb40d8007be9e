#include "jobs/regions/coverage_job.hpp"

#include <algorithm>

#include "jobs/data/site_bounds.hpp"
#include "jobs/regions/model_keys.hpp"
#include "platform/require.hpp"

namespace brink::jobs {
namespace {

using io::Entry;

SyntheticExperiment read_experiment(const Entry& entry) {
  entry.allow({"observations", "trend", "replicates"});
  SyntheticExperiment experiment{.observations = entry["observations"].count(1),
                                 .trend = entry["trend"].numbers(io::any_number)};
  experiment.replicates = entry["replicates"].count(1, experiment.replicates);
  if (experiment.trend.size() < 2 || experiment.trend.size() > 4)
    entry["trend"].fail("give a constant, and then a slope for each of 1 to 3 axes");
  return experiment;
}

}  // namespace

Trial FieldCoverageJob::trial(Index replicate, const SimulationSettings& simulation) const {
  Trial one{.problem = regions.resampled(regions.sampling.seed + replicate),
            .truth = regions.sites.truth.values};
  one.problem.simulation = simulation;
  one.problem.simulation.process_grid.reset();  // each trial has one rank
  return one;
}

io::Words synthetic_job_keys() {
  io::Words keys = regions_job_keys();
  keys.front() = "synthetic";
  std::erase(keys, "covariates");
  return keys;
}

bool covers_a_real_field(io::JobReader& job) {
  return job["observations"].present() && !job["synthetic"].present();
}

FieldCoverageJob read_field_coverage_job(io::JobReader& job, const Attachments& attachments,
                                         const Warn& warn) {
  const Entry observations = job["observations"];
  FieldCoverageJob result{.regions = read_regions_job(job, attachments, warn)};
  result.replicates = observations["replicates"].count(1, 100, 1'000'000);
  if (!result.regions.sampled_cells)
    observations.fail("coverage needs a whole field, and a sample that says how many sensors to place on it");
  if (const std::vector<double>& truth = result.regions.sites.truth.values;
      truth.empty() || !all_finite(truth))
    job["sites"].fail(
        "coverage needs the true value at every site; leave the sites out to use the field's own cells");
  return result;
}

SyntheticCoverageJob read_synthetic_job(io::JobReader& job, const Attachments& attachments,
                                        const Warn& warn) {
  SyntheticCoverageJob result;
  SyntheticExperiment& experiment = result.experiment;
  job.attempt([&] { job.root().allow(synthetic_job_keys()); });
  const bool has_experiment = job.attempt([&] { experiment = read_experiment(job["synthetic"]); });
  job.attempt([&] {
    job["sites"].allow(site_keys());
    if (!has_experiment) return;
    const io::Words axes(axis_names.begin(), axis_names.begin() + std::ssize(experiment.trend) - 1);
    Sites sites = read_sites(job["sites"], {.inputs = {.names = axes}}, attachments, warn);
    bound_sites(job["sites"], {}, Coordinates::cartesian, sites, warn);
    for (Index d = 0; d < std::ssize(axes); ++d) {
      const auto [lowest, highest] = std::ranges::minmax(sites.points.column(d));
      experiment.lower.push_back(sites.grid ? sites.grid->lower[d] : lowest);
      experiment.upper.push_back(sites.grid ? sites.grid->upper[d] : highest);
    }
    result.problem.sites = std::move(sites.points);
  });
  job.attempt([&] {
    if (job["trend"].is_list()) job["trend"].fail("an experiment's trend is constant or linear");
  });
  read_model(job, Coordinates::cartesian, false, result.problem);
  job["synthetic"].blame([&] { validate(result.problem, experiment); });
  return result;
}

}  // namespace brink::jobs
