#include "jobs/arrays.hpp"
#include "jobs/commands.hpp"
#include "jobs/regions/kriging_summary.hpp"
#include "jobs/regions/place_checks.hpp"
#include "platform/linalg/blas.hpp"
#include "platform/require.hpp"

namespace brink::jobs {
namespace {

std::vector<io::Outcome> outcomes_of(const RegionsProblem& problem) {
  const bool is_above = problem.regions.side == Side::above;
  const double limit = problem.regions.threshold;
  std::vector<io::Outcome> outcomes;
  for (std::size_t n = 0; n < problem.observations.size(); ++n) {
    const double excess = is_above ? problem.observations[n] - limit : limit - problem.observations[n];
    const Reading reading = problem.readings.empty() ? Reading::exact : problem.readings[n];
    if (reading == Reading::exact) {
      outcomes.push_back(excess >= 0 ? io::Outcome::past_limit : io::Outcome::short_of_limit);
    } else if ((reading == Reading::above) == is_above) {
      outcomes.push_back(excess >= 0 ? io::Outcome::past_limit : io::Outcome::open);
    } else {
      outcomes.push_back(excess <= 0 ? io::Outcome::short_of_limit : io::Outcome::open);
    }
  }
  return outcomes;
}

Ring in_degrees(const RegionsJob& task, std::span<const Index> sites) {
  if (!task.crs || task.crs->in_degrees || sites.empty()) return {};
  Ring places;
  for (const Index site : sites)
    places.push_back({task.sites.points.at(site, 0), task.sites.points.at(site, 1)});
  io::Reprojection(task.crs->wkt, io::world_degrees()).apply(places);
  return places;
}

RegionsFindings findings_of(RegionsJob task, KrigedRegions kriged) {
  RegionsProblem& problem = task.problem;
  const std::string place = place_in_words(task);
  Ring next_in_degrees = in_degrees(task, kriged.next);
  RegionsFindings findings{
      .found = {.variable = task.variable,
                .sites = std::move(task.sites),
                .regions = std::move(kriged.regions),
                .settings = problem.regions,
                .in_degrees = problem.coordinates == Coordinates::lonlat,
                .is_logarithm = problem.transform == Transform::log && !task.is_exact,
                .units = task.units},
      .is_exact = task.is_exact,
      .covariance_was_fitted = !task.is_exact && !problem.covariance.is_complete(),
      .chosen_columns = task.chosen_columns,
      .place = place,
      .next_in_degrees = std::move(next_in_degrees),
      .bounds = std::ssize(problem.readings) - std::ranges::count(problem.readings, Reading::exact)};
  findings.found.axes = findings.found.sites.axis_labels(findings.found.in_degrees);
  findings.found.length_units = findings.found.sites.length_units(findings.found.in_degrees);
  findings.kriged = std::move(kriged);
  if (!task.is_exact) findings.samples = {std::move(problem.locations), outcomes_of(problem)};
  if (const std::vector<double>& truth = findings.found.sites.truth.values;
      !truth.empty() && all_finite(truth))
    findings.truth = check_regions(findings.found.regions, truth, problem.regions);
  return findings;
}

Tree summarise(const RegionsFindings& findings) {
  Tree summary = findings.found.summary();
  summary["uncertainty_modelled"] = !findings.is_exact && findings.kriged.covariance.variance > 0;
  summary.merge(jobs::summarise(findings.kriged));
  if (const std::optional<RegionCheck>& truth = findings.truth) {
    summary["truth"] = {
        {"cells", truth->cells}, {"inner_holds", truth->inner_holds}, {"outer_holds", truth->outer_holds}};
  }
  return summary;
}

}  // namespace

Columns RegionsFindings::next() const {
  io::Arrays values{{.name = "order"}, {.name = "mean"}, {.name = "sd"}, {.name = "probability"}};
  for (const Index site : kriged.next) {
    values[0].values.push_back(static_cast<double>(values[0].values.size() + 1));
    values[1].values.push_back(found.regions.mean[site]);
    values[2].values.push_back(found.regions.sd[site]);
    values[3].values.push_back(found.regions.probability[site]);
  }
  for (int axis = 0; axis < 2 && !next_in_degrees.empty(); ++axis) {
    io::NamedArray& degrees =
        values.emplace_back(io::NamedArray{.name = axis == 0 ? "longitude" : "latitude"});
    for (const MapPoint& site : next_in_degrees) degrees.values.push_back(site[axis]);
  }
  return columns_of(found.sites.points.select_rows(kriged.next), values, found.sites.labels_of(kriged.next));
}

JobResult regions(const Input& input, Session& session) {
  io::JobReader job(input.document);
  RegionsJob task;
  session.ranks().together([&] {
    task = read_regions_job(job, input.attachments, session.warner());
    task.problem.previews_allowance = true;
    check_places(task, session);
    if (!task.is_exact) load_blas(session.execution().device);
  });
  session.begin(job.files());
  KrigedRegions kriged = session.compute([&] {
    if (task.is_exact)
      return KrigedRegions{.regions = threshold_field(task.problem.observations, task.problem.regions)};
    return find_regions(task.problem, session.execution());
  });
  for (const Warning& warning : kriged.warnings) session.warn(warning.text, severity_of(warning));
  if (!task.is_exact) warn_of_far_answers(task.problem, kriged.regions, session);
  if (std::ssize(kriged.next) < task.problem.next)
    session.warn(fmt::format("only {} sites are undecided, so next has no more", kriged.next.size()));
  RegionsFindings findings = findings_of(std::move(task), std::move(kriged));
  const Tree summary = summarise(findings);
  return session.finish(job.resolved(), summary, std::move(findings));
}

}  // namespace brink::jobs
