#include <algorithm>

#include "brink/regions.hpp"
#include "platform/require.hpp"
#include "uq/simulation.hpp"

namespace brink {
namespace {

void validate(const Covariance& covariance, Index dimensions) {
  require(is_positive(covariance.variance), "the covariance's variance must be positive");
  require(std::isfinite(covariance.noise_variance) && covariance.noise_variance >= 0,
          "the noise variance must not be negative");
  require(covariance.range.size() == 1 || std::ssize(covariance.range) == dimensions,
          "the covariance has {} ranges; give one, or one for each of the {} axes", covariance.range.size(),
          dimensions);
  require(std::ranges::all_of(covariance.range, is_positive), "the covariance's range must be positive");
  const double nu = covariance.smoothness;
  require(covariance.model != CovarianceModel::matern || (nu > 0 && nu <= 100),
          "the Matérn smoothness must be above 0 and at most 100; for more, use the gaussian model");
  require(covariance.model != CovarianceModel::power_exponential || (nu > 0 && nu <= 2),
          "the power-exponential smoothness must be above 0 and at most 2");
}

}  // namespace

void validate(const RegionSettings& settings) {
  require(std::isfinite(settings.threshold), "the threshold must be finite");
  require(settings.confidence >= 0.5 && settings.confidence < 1,
          "the confidence must be at least 0.5 and below 1");
  const double fewest = std::round(10 / settings.alpha());
  require(static_cast<double>(settings.draws) >= fewest, "confidence {} needs at least {} draws, and has {}",
          settings.confidence, fewest, settings.draws);
}

void validate(const RegionsProblem& problem) {
  const Index dimensions = problem.locations.columns();
  const Index count = problem.locations.rows();
  require(dimensions >= 1 && dimensions <= 3, "observations need 1 to 3 coordinates, and have {}",
          dimensions);
  require(problem.sites.columns() == dimensions, "the sites have {} coordinates, and the observations {}",
          problem.sites.columns(), dimensions);
  require(std::ssize(problem.observations) == count, "there are {} locations but {} observations", count,
          problem.observations.size());
  const Index trend_terms = problem.trend == Trend::linear ? 1 + dimensions : 1;
  require(count >= trend_terms, "this trend needs at least {} observations, and has {}", trend_terms, count);
  require(problem.sites.rows() > 0, "there are no sites");
  require(all_finite(problem.locations.values) && all_finite(problem.observations) &&
              all_finite(problem.sites.values),
          "the observations and sites must be finite");
  require(problem.simulation.tile_size.value_or(1) >= 1, "the tile size must be positive");
  validate(problem.covariance, dimensions);
  validate(problem.regions);
}

double memory_needed(const RegionsProblem& problem, Device device) {
  const auto plan = uq::SimulationPlan::of(problem, problem.sites.rows(), device);
  const auto sites = static_cast<double>(problem.sites.rows());
  const auto observations = static_cast<double>(problem.locations.rows());
  const auto tile = static_cast<double>(plan.tile_size);
  const bool mixed = problem.simulation.precision == SimulationPrecision::mixed;

  const double triangle = sites * (sites + tile) / 2;
  const double while_factorising = 8 * sites * observations;
  const double while_drawing =
      static_cast<double>(plan.batch) * (mixed ? 2 * sites + 4 * tile : 8 * (sites + tile)) +
      (mixed ? 2 * triangle : 0);
  return 8 * (square(observations) + triangle) + std::max(while_factorising, while_drawing) +
         static_cast<double>(problem.regions.draws) * sizeof(uq::Extrema);
}

}  // namespace brink
