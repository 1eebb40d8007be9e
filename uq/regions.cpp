#include "brink/regions.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "uq/simulation.hpp"

namespace brink {
namespace {

/// An MSPE below this share of the variance is rounding error: the site was observed without noise.
constexpr double certain_mspe = 1e-12;

void add_site(Regions& regions, double mean, double sd, double score) {
  regions.mean.push_back(mean);
  regions.sd.push_back(sd);
  regions.score.push_back(score);
  regions.probability.push_back(std::erfc(-score / std::numbers::sqrt2) / 2);
}

Regions score_sites(const uq::Prediction& prediction, const RegionsProblem& problem) {
  const RegionSettings& settings = problem.regions;
  const double smallest_mspe = certain_mspe * problem.covariance.variance;
  Regions regions;
  for (std::size_t i = 0; i < prediction.mean.size(); ++i) {
    const double excess = settings.sign() * (prediction.mean[i] - settings.threshold);
    if (prediction.mspe[i] > smallest_mspe) {
      const double sd = std::sqrt(prediction.mspe[i]);
      add_site(regions, prediction.mean[i], sd, excess / sd);
    } else {
      add_site(regions, prediction.mean[i], 0, excess >= -std::sqrt(smallest_mspe) ? HUGE_VAL : -HUGE_VAL);
    }
  }
  return regions;
}

void warn_of_jitter(KrigedRegions& result) {
  if (result.observation_jitter > 0) {
    result.warnings.push_back(fmt::format(
        "the observations' covariance is singular to rounding (repeated locations, or a very smooth model "
        "without noise); {:g} of the variance was added as noise",
        result.observation_jitter));
  }
  if (result.simulation_jitter > 1e-6) {
    result.warnings.push_back(fmt::format(
        "the prediction errors' covariance is singular to rounding; {:g} of each site's variance was "
        "added as independent noise",
        result.simulation_jitter));
  }
}

}  // namespace

KrigedRegions find_regions(const RegionsProblem& problem, const Execution& execution) {
  validate(problem);
  require_memory(
      execution.device, memory_needed(problem, execution.device),
      fmt::format("simulating {} sites from {} observations", problem.sites.rows(), problem.locations.rows()),
      "use fewer of them, or a window");
  const auto queue = make_queue(execution.device);
  const auto blas = make_blas(*queue);
  const uq::Kriging kriging(problem, *blas);
  KrigedRegions result{.regions = score_sites(kriging.predict(problem.sites), problem),
                       .observation_jitter = kriging.jitter()};
  Regions& regions = result.regions;

  // An uncertain site passes the limit when its standardised error reaches minus its score.
  std::vector<Index> uncertain;
  std::vector<double> sd;
  std::vector<double> scores;
  std::vector<double> cutoffs;
  for (Index i = 0; i < problem.sites.rows(); ++i) {
    if (regions.sd[i] == 0) continue;
    uncertain.push_back(i);
    sd.push_back(regions.sd[i]);
    scores.push_back(regions.score[i]);
    cutoffs.push_back(-regions.score[i]);
  }
  uq::Calibration calibration(*queue, scores, cutoffs, problem.regions.draws);
  result.simulated_sites = std::ssize(uncertain);
  result.tile_size = uq::SimulationPlan::of(problem, result.simulated_sites, execution.device).tile_size;
  if (!uncertain.empty()) {
    const uq::SimulationReport report = simulate_errors(
        problem, kriging, problem.sites.select_rows(uncertain), sd, *blas, calibration, execution);
    result.tiles.fp64 = report.tiles;
    result.simulation_jitter = report.jitter;
  }
  calibration.classify(problem.regions, regions);
  warn_of_jitter(result);
  return result;
}

Regions threshold_field(std::span<const double> values, const RegionSettings& settings) {
  Regions regions{
      .confidence = std::vector<double>(values.size(), 1), .q_inner = -HUGE_VAL, .q_outer = HUGE_VAL};
  for (const double value : values) {
    add_site(regions, value, 0, settings.is_passed_by(value) ? HUGE_VAL : -HUGE_VAL);
    regions.inner.push_back(settings.is_passed_by(value));
  }
  regions.outer = regions.inner;
  return regions;
}

RegionCheck check_regions(const Regions& regions, std::span<const double> truth,
                          const RegionSettings& settings) {
  RegionCheck check;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    if (settings.is_passed_by(truth[i])) {
      ++check.cells;
      check.outer_holds = check.outer_holds && regions.outer[i];
    } else {
      check.inner_holds = check.inner_holds && !regions.inner[i];
    }
  }
  return check;
}

}  // namespace brink
