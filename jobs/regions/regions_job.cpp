#include "jobs/regions/regions_job.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "io/coordinate_names.hpp"
#include "io/netcdf/frame.hpp"
#include "jobs/data/file_keys.hpp"
#include "jobs/data/site_bounds.hpp"
#include "jobs/regions/model_keys.hpp"
#include "platform/contains.hpp"
#include "platform/require.hpp"

namespace brink::jobs {
namespace {

using io::Entry;

DataSource read_observations(io::JobReader& job, const Attachments& attachments, const Warn& warn) {
  const Entry observations = job["observations"];
  // `replicates` is for coverage, which takes the same file.
  io::Words columns = TrendTerms::listed_in(job);
  for (const std::string& name : noise_columns(observations)) {
    if (!contains(columns, name)) columns.push_back(name);
  }
  DataSource source =
      read_data_source(observations, attachments, warn,
                       {.keys = {"noise_sd", "replicates", "crs"}, .columns = columns, .takes_bounds = true});
  if (source.outputs.columns() != 1) observations["outputs"].fail("regions are of one output");
  if (source.inputs.columns() > 3)
    observations["inputs"].fail(
        fmt::format("name 1 to 3 coordinates among {}", fmt::join(source.inputs.names, ", ")));
  if (!job["sites"]["inside"].present()) return source;
  if (const Entry crs = observations["crs"]; crs.present()) {
    const std::string code = crs.text();
    source.system = crs.blame([&] { return io::registered_projection(code).wkt; });
  } else if (job["coordinates"].is_word("lonlat")) {
    source.system = job["sites"]["inside"].blame(io::world_degrees);
  }
  return source;
}

/// The observations' system is the sites' too, because Brink reprojects neither.
void apply_crs(io::JobReader& job, const DataSource& source, RegionsJob& result) {
  Sites& sites = result.sites;
  const Entry crs = job["observations"]["crs"];
  if (!crs.present()) return;
  const std::string code = crs.text();
  crs.stop_if_faulty();
  const io::Words& axes = source.inputs.names;
  crs.blame([&] {
    const io::Projection stated = io::registered_projection(code);
    require(axes.size() == 2 && io::usual_axis(io::direction_of(axes[0])) != 1 &&
                !io::are_north_and_east(axes[0], axes[1]),
            "a map's axes run east and then north, and the inputs are {}", fmt::join(axes, ", "));
    require(stated.in_degrees || !(io::names_longitude(axes[0]) || job["coordinates"].is_word("lonlat")),
            "this is a map projection, and the coordinates seem to be degrees; those are usually EPSG:4326");
    require(!stated.in_degrees || std::ranges::all_of(source.inputs.column(1),
                                                      [](double north) { return std::abs(north) <= 90; }),
            "this is for degrees, but {} is not a latitude from -90 to 90; put the longitude first, or give "
            "the map projection's code",
            axes[1]);
    const io::Raster frame{.in_degrees = stated.in_degrees, .projection = stated.wkt};
    require_same_frame(frame, sites.placement());
    if (source.field) require_same_frame(frame, *source.field);
    sites.projection = stated.wkt;
    sites.in_degrees = stated.in_degrees;
    result.crs = stated;
  });
}

Coordinates usual_coordinates(io::JobReader& job, const DataSource& source, const Sites& sites,
                              const Warn& warn) {
  if ((source.field && source.field->in_degrees) || sites.in_degrees) return Coordinates::lonlat;
  const io::Words& axes = source.inputs.names;
  if (axes.size() == 2 && io::names_longitude(axes[0]) && io::names_latitude(axes[1]) &&
      !job["coordinates"].present() && !job["observations"]["crs"].present()) {
    warn(fmt::format("{} and {} are taken as Cartesian; if they are in degrees, set coordinates: lonlat",
                     axes[0], axes[1]));
  }
  return Coordinates::cartesian;
}

/// The rows that have a value of every covariate.
std::vector<Index> complete_rows(const Table& covariates, Index count, const char* what, const Warn& warn) {
  std::vector<Index> rows;
  for (Index row = 0; row < count; ++row) {
    if (all_finite(covariates.row(row))) rows.push_back(row);
  }
  require(!rows.empty(),
          "none of the {} has a value of every covariate; check the order and the units of the coordinates",
          what);
  if (std::ssize(rows) < count)
    warn(fmt::format("skipped {} of {} {}, where a covariate has no value", count - std::ssize(rows), count,
                     what));
  return rows;
}

void observe(const DataSource& source, const RegionsJob& job, const std::vector<double>& noise_sd,
             RegionsProblem& problem, const Warn& warn) {
  const Table covariates = job.terms.at(source.inputs, source.extras, problem.coordinates);
  const std::vector<Index> rows = complete_rows(covariates, source.inputs.rows(), "observations", warn);
  problem.locations = source.inputs.select_rows(rows);
  problem.observations = source.outputs.select_rows(rows).values;
  problem.covariates = covariates.select_rows(rows);
  problem.readings.clear();
  for (std::size_t n = 0; !source.readings.empty() && n < rows.size(); ++n)
    problem.readings.push_back(source.readings[rows[n]]);
  problem.noise_sd.clear();
  for (std::size_t n = 0; !noise_sd.empty() && n < rows.size(); ++n)
    problem.noise_sd.push_back(noise_sd[rows[n]]);
}

void place_sites(RegionsJob& job, const Warn& warn) {
  Sites& sites = job.sites;
  const Table covariates = job.terms.at(sites.points, sites.extras, job.problem.coordinates);
  const std::vector<Index> rows = complete_rows(covariates, sites.points.rows(), "sites", warn);
  job.problem.site_covariates = covariates.select_rows(rows);
  sites.keep(rows);
  job.problem.sites = sites.points;
}

/// A stored 0.1 in single precision is at a limit of 0.1, and not to one side of it.
void meet_the_limit(DataSource& source, RegionsJob& job) {
  if (!source.field) return;
  const double limit = job.problem.regions.threshold;
  const auto round_to_limit = [&](Table& table) {
    std::ranges::replace(table.values, source.field->as_stored(limit), limit);
  };
  round_to_limit(job.sites.truth);
  if (job.sampled_cells) round_to_limit(job.sampled_cells->truth);
  if (source.sampling.noise_sd == 0) round_to_limit(source.outputs);
}

}  // namespace

io::Words regions_job_keys() {
  return {"observations", "sites", "covariates", "coordinates", "transform",
          "covariance",   "trend", "regions",    "simulation"};
}

RegionsProblem RegionsJob::resampled(std::uint64_t seed) const {
  RegionsProblem other = problem;
  Sampling sensors = sampling;
  sensors.seed = seed;
  // The sensors on a field all have one noise.
  const std::vector<double> noise_sd(problem.noise_sd.empty() ? 0 : sensors.count,
                                     problem.noise_sd.empty() ? 0 : problem.noise_sd.front());
  if (sampled_cells)
    observe(sample_cells(*sampled_cells, sensors), *this, noise_sd, other, [](const std::string&) {});
  return other;
}

RegionsJob read_regions_job(io::JobReader& job, const Attachments& attachments, const Warn& warn) {
  const Entry observations = job["observations"];
  const Entry noise_sd = observations["noise_sd"];
  RegionsJob result;
  RegionsProblem& problem = result.problem;
  DataSource source;
  std::vector<double> own_noise_sd;
  job.attempt([&] { job.root().allow(regions_job_keys()); });
  const bool has_data = job.attempt([&] {
    source = read_observations(job, attachments, warn);
    own_noise_sd = read_noise_sd(observations, source);
  });
  job.attempt([&] {
    job["sites"].allow(site_keys());
    if (!has_data) return;
    result.variable = source.outputs.names.front();
    if (source.field && source.field->frame) result.units = source.field->frame->units;
    result.sites = read_sites(job["sites"], source, attachments, warn, TrendTerms::listed_in(job));
    apply_crs(job, source, result);
    result.terms = TrendTerms(job, source, result.sites, attachments, warn);
    if (job["trend"].is_list()) problem.trend = result.terms.trend();
    result.chosen_columns = source.chosen_columns;
    result.sampling = source.sampling;
    const bool mimics_sensors = observations["sample"].present() || source.sampling.noise_sd > 0;
    if (mimics_sensors && !noise_sd.present()) problem.sensor_noise_sd = source.sampling.noise_sd;
    if (source.field && observations["sample"].present())
      result.sampled_cells = Sites::of(*source.field, result.variable);
    result.is_exact = source.field && !mimics_sensors && !noise_sd.present() && !job["sites"].present() &&
                      !job["covariance"].present();
  });
  problem.sites.names = result.sites.points.names;
  read_model(job, usual_coordinates(job, source, result.sites, warn), result.is_exact, problem);
  if (const io::Words& axes = source.inputs.names; problem.coordinates == Coordinates::lonlat &&
                                                   !source.field && !observations["inputs"].present() &&
                                                   io::direction_of(axes[0]) == io::Direction::unknown)
    warn(fmt::format("{0} is taken as the longitude; if it is the latitude, write inputs: [{1}, {0}]",
                     axes[0], axes[1]));
  bound_sites(job["sites"], source.inputs, problem.coordinates, result.sites, warn);
  meet_the_limit(source, result);
  job["trend"].blame([&] {
    place_sites(result, warn);
    observe(source, result, own_noise_sd, problem, warn);
  });
  if (result.is_exact) return result;
  observations.blame([&] { validate(problem); });  // all else has been checked above
  return result;
}

}  // namespace brink::jobs
