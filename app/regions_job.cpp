#include "app/regions_job.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/names.hpp"
#include "app/shared_blocks.hpp"

namespace brink::app {
namespace {

using io::Entry;

Covariance read_covariance(const Entry& entry, Index dimensions) {
  entry.allow({"model", "variance", "range", "smoothness", "noise_variance"});
  Covariance covariance;
  covariance.model = entry["model"].choice(covariance_names, covariance.model);
  covariance.variance = entry["variance"].number(io::positive);
  covariance.range = entry["range"].numbers(io::positive);
  if (covariance.range.size() > 1 && std::ssize(covariance.range) != dimensions) {
    entry["range"].fail(fmt::format("give one number, or one for each of the {} axes", dimensions));
  }
  const Entry smoothness = entry["smoothness"];
  if (covariance.model == CovarianceModel::matern) {
    covariance.smoothness =
        smoothness.number({[](double nu) { return nu > 0 && nu <= 100; }, "above 0 and at most 100"});
  } else if (covariance.model == CovarianceModel::power_exponential) {
    covariance.smoothness =
        smoothness.number({[](double nu) { return nu > 0 && nu <= 2; }, "above 0 and at most 2"});
  } else if (smoothness.present()) {
    smoothness.fail("only the matern and power_exponential models have one");
  }
  covariance.noise_variance = entry["noise_variance"].number(io::not_negative);
  return covariance;
}

SimulationSettings read_simulation(const Entry& entry) {
  entry.allow({"method", "precision", "tile_size"});
  entry["method"].word({"full"}, "full");
  SimulationSettings settings;
  settings.precision = entry["precision"].choice(simulation_precision_names, settings.precision);
  entry["precision"].record(settings.precision == SimulationPrecision::mixed ? "mixed" : "fp64");
  if (!entry["tile_size"].is_auto()) settings.tile_size = entry["tile_size"].count(8);
  return settings;
}

}  // namespace

io::Words regions_job_keys() {
  return {"observations", "sites", "coordinates", "transform",
          "covariance",   "trend", "regions",     "simulation"};
}

RegionsJob read_regions_job(io::Job& job, const Warn& warn) {
  job.root().allow(regions_job_keys());
  const Entry observations = job["observations"];
  DataSource source = read_data_source(observations, warn);
  if (source.outputs.columns() != 1) observations["outputs"].fail("regions are of one output");
  if (source.inputs.columns() > 3) {
    observations["inputs"].fail(
        fmt::format("name 1 to 3 coordinates among {}", fmt::join(source.inputs.names, ", ")));
  }

  RegionsJob result{.variable = source.outputs.names.front(),
                    .sites = read_sites(job["sites"], source),
                    .is_exact = source.field &&
                                observations["add_noise_sd"].number(io::not_negative, 0) == 0 &&
                                !observations["sample"].present() && !job["sites"].present() &&
                                !job["covariance"].present()};
  RegionsProblem& problem = result.problem;
  problem.locations = std::move(source.inputs);
  problem.observations = std::move(source.outputs.values);
  problem.sites = result.sites.points;
  job["coordinates"].word({"cartesian"}, "cartesian");
  job["transform"].word({"none"}, "none");
  if (!result.is_exact) problem.covariance = read_covariance(job["covariance"], problem.locations.columns());
  problem.trend = job["trend"].choice(trend_names, problem.trend);
  problem.regions = read_region_settings(job["regions"], {});
  problem.simulation = read_simulation(job["simulation"]);
  if (!result.is_exact) observations.blame([&] { validate(problem); });  // all else has been checked above
  return result;
}

}  // namespace brink::app
