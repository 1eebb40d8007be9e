#include "jobs/regions/regions_job.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "io/coordinate_names.hpp"
#include "jobs/names.hpp"
#include "jobs/shared_blocks.hpp"
#include "platform/device/portable.hpp"

namespace brink::jobs {
namespace {

using io::Entry;

std::optional<double> unless_auto(const Entry& entry, io::Rule rule) {
  return entry.is_auto() ? std::nullopt : std::optional(entry.number(rule));
}

CovarianceSettings read_covariance(const Entry& entry, Index dimensions) {
  entry.allow({"model", "variance", "range", "smoothness", "noise_variance", "fit"});
  CovarianceSettings covariance;
  covariance.model = entry["model"].choice(covariance_names, covariance.model);
  covariance.variance = unless_auto(entry["variance"], io::positive);
  const Entry range = entry["range"];
  covariance.range_per_axis = range.is_word("per_axis");
  if (covariance.range_per_axis) {
    range.record("per_axis");
  } else if (!range.is_auto()) {
    covariance.range = range.numbers(io::positive);
  }
  if (dimensions > 0 && covariance.range.size() > 1 && std::ssize(covariance.range) != dimensions) {
    range.complain(fmt::format("give one number, or one for each of the {} axes", dimensions));
  }
  const Entry smoothness = entry["smoothness"];
  if (covariance.model == CovarianceModel::matern) {
    covariance.smoothness =
        unless_auto(smoothness, {[](double nu) { return nu > 0 && nu <= 100; }, "above 0 and at most 100"});
  } else if (covariance.model == CovarianceModel::power_exponential) {
    covariance.smoothness =
        unless_auto(smoothness, {[](double nu) { return nu > 0 && nu <= 2; }, "above 0 and at most 2"});
  } else if (smoothness.present() && !smoothness.is_word("auto")) {
    smoothness.fail("only the matern and power_exponential models have one");
  }
  covariance.noise_variance = unless_auto(entry["noise_variance"], io::not_negative);
  covariance.fit = entry["fit"].choice(fit_criterion_names, covariance.fit);
  return covariance;
}

SimulationSettings read_simulation(const Entry& entry) {
  entry.allow({"method", "precision", "tolerance", "tile_size", "process_grid"});
  SimulationSettings settings;
  settings.method = entry["method"].choice(simulation_method_names, settings.method);
  settings.precision = entry["precision"].choice(simulation_precision_names, settings.precision);
  entry["precision"].record(settings.precision == SimulationPrecision::mixed ? "mixed" : "fp64");
  settings.tolerance = unless_auto(
      entry["tolerance"], {[](double value) { return value >= 1e-20 && value <= 1; }, "from 1e-20 to 1"});
  if (!entry["tile_size"].is_auto()) settings.tile_size = entry["tile_size"].count(8);
  if (const Entry grid = entry["process_grid"]; !grid.is_auto()) {
    const std::vector<Entry> sides = grid.items();
    if (sides.size() != 2) grid.fail("write [rows, columns]");
    settings.process_grid = {static_cast<int>(sides[0].count(1)), static_cast<int>(sides[1].count(1))};
  }
  return settings;
}

/// All but the data, which the problem lacks if they are faulty.
void read_model(io::JobReader& job, Coordinates usual, bool is_exact, RegionsProblem& problem) {
  job.attempt([&] {
    problem.coordinates = job["coordinates"].choice(coordinates_names, usual);
    problem.transform = job["transform"].choice(transform_names, problem.transform);
    problem.trend = job["trend"].choice(trend_names, problem.trend);
    const io::Words& axes = problem.sites.names;
    if (problem.coordinates == Coordinates::lonlat && !axes.empty() &&
        (axes.size() != 2 || io::names_latitude(axes[0]))) {
      job["coordinates"].fail(fmt::format("lonlat needs longitude and then latitude, and the inputs are {}",
                                          fmt::join(axes, ", ")));
    }
  });
  if (!is_exact)
    job.attempt([&] { problem.covariance = read_covariance(job["covariance"], problem.sites.columns()); });
  job.attempt([&] {
    problem.regions = read_region_settings(job["regions"], {});
    if (problem.transform == Transform::log && problem.regions.threshold <= 0)
      job["transform"].fail("log needs a positive limit");
  });
  job.attempt([&] { problem.simulation = read_simulation(job["simulation"]); });
  job.report_problems();
}

DataSource read_observations(io::JobReader& job, const Attachments& attachments, const Warn& warn) {
  const Entry observations = job["observations"];
  DataSource source = read_data_source(observations, attachments, warn);
  const io::Words& axes = source.inputs.names;
  if (source.outputs.columns() != 1) observations["outputs"].fail("regions are of one output");
  if (axes.size() > 3)
    observations["inputs"].fail(fmt::format("name 1 to 3 coordinates among {}", fmt::join(axes, ", ")));
  if (axes.size() == 2 && io::names_longitude(axes[0]) && io::names_latitude(axes[1]) &&
      !job["coordinates"].present()) {
    warn(fmt::format("{} and {} are taken as Cartesian; if they are in degrees, set coordinates: lonlat",
                     axes[0], axes[1]));
  }
  return source;
}

/// The usual causes are swapped axes and unlike units.
void warn_if_sites_are_far(const RegionsProblem& problem, const Warn& warn) {
  const Index axes = problem.sites.columns();
  const double first = problem.locations.at(0, 0);
  const auto coordinate = [&](const Table& points, Index row, Index axis) {
    const double value = points.at(row, axis);
    return problem.coordinates == Coordinates::lonlat && axis == 0
               ? first + std::remainder(value - first, 360)
               : value;
  };
  std::vector<double> lower(axes, INFINITY);
  std::vector<double> upper(axes, -INFINITY);
  double diagonal_squared = 0;
  for (Index d = 0; d < axes; ++d) {
    for (Index row = 0; row < problem.locations.rows(); ++row) {
      lower[d] = std::min(lower[d], coordinate(problem.locations, row, d));
      upper[d] = std::max(upper[d], coordinate(problem.locations, row, d));
    }
    diagonal_squared += square(upper[d] - lower[d]);
  }
  if (diagonal_squared == 0) return;
  for (Index site = 0; site < problem.sites.rows(); ++site) {
    double gap_squared = 0;
    for (Index d = 0; d < axes; ++d) {
      const double value = coordinate(problem.sites, site, d);
      gap_squared += square(value - std::clamp(value, lower[d], upper[d]));
    }
    if (gap_squared <= diagonal_squared / 4) return;
  }
  warn(fmt::format(
      "every site is far from the observations, whose [{}] span [{:.6g}] to [{:.6g}]; check the order "
      "and the units of the coordinates",
      fmt::join(problem.sites.names, ", "), fmt::join(lower, ", "), fmt::join(upper, ", ")));
}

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

io::Words regions_job_keys() {
  return {"observations", "sites", "coordinates", "transform",
          "covariance",   "trend", "regions",     "simulation"};
}

io::Words coverage_job_keys() {
  io::Words keys = regions_job_keys();
  keys.front() = "synthetic";
  return keys;
}

RegionsJob read_regions_job(io::JobReader& job, const Attachments& attachments, const Warn& warn) {
  const Entry observations = job["observations"];
  RegionsJob result;
  DataSource source;
  job.attempt([&] { job.root().allow(regions_job_keys()); });
  const bool has_data = job.attempt([&] { source = read_observations(job, attachments, warn); });
  job.attempt([&] {
    job["sites"].allow(site_keys());
    if (!has_data) return;
    result.variable = source.outputs.names.front();
    result.sites = read_sites(job["sites"], source, attachments, warn);
    result.chosen_columns = source.chosen_columns;
    result.is_exact = source.field && observations["add_noise_sd"].number(io::not_negative, 0) == 0 &&
                      !observations["sample"].present() && !job["sites"].present() &&
                      !job["covariance"].present();
  });
  RegionsProblem& problem = result.problem;
  problem.locations = std::move(source.inputs);
  problem.observations = std::move(source.outputs.values);
  problem.sites = result.sites.points;
  read_model(job, source.field && source.field->in_degrees ? Coordinates::lonlat : Coordinates::cartesian,
             result.is_exact, problem);
  if (source.field) {  // a stored 0.1 in single precision is at a limit of 0.1, and not to one side of it
    const double limit = problem.regions.threshold;
    std::ranges::replace(result.sites.truth.values, source.field->as_stored(limit), limit);
    if (result.is_exact) std::ranges::replace(problem.observations, source.field->as_stored(limit), limit);
  }
  if (result.is_exact) return result;
  observations.blame([&] { validate(problem); });  // all else has been checked above
  warn_if_sites_are_far(problem, warn);
  return result;
}

CoverageJob read_coverage_job(io::JobReader& job, const Attachments& attachments, const Warn& warn) {
  CoverageJob result;
  SyntheticExperiment& experiment = result.experiment;
  job.attempt([&] { job.root().allow(coverage_job_keys()); });
  const bool has_experiment = job.attempt([&] { experiment = read_experiment(job["synthetic"]); });
  job.attempt([&] {
    job["sites"].allow(site_keys());
    if (!has_experiment) return;
    const io::Words axes(axis_names.begin(), axis_names.begin() + std::ssize(experiment.trend) - 1);
    Sites sites = read_sites(job["sites"], {.inputs = {.names = axes}}, attachments, warn);
    for (Index d = 0; d < std::ssize(axes); ++d) {
      const auto [lowest, highest] = std::ranges::minmax(sites.points.column(d));
      experiment.lower.push_back(sites.grid ? sites.grid->lower[d] : lowest);
      experiment.upper.push_back(sites.grid ? sites.grid->upper[d] : highest);
    }
    result.problem.sites = std::move(sites.points);
  });
  read_model(job, Coordinates::cartesian, false, result.problem);
  job["synthetic"].blame([&] { validate(result.problem, experiment); });
  return result;
}

}  // namespace brink::jobs
