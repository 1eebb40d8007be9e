#include "brink/regions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "platform/device/devices.hpp"
#include "platform/mpi/messages.hpp"
#include "platform/require.hpp"
#include "uq/covariance/fit.hpp"
#include "uq/kriging/model_checks.hpp"
#include "uq/kriging/scores.hpp"
#include "uq/observations.hpp"
#include "uq/robust/budgets.hpp"
#include "uq/robust/error_model.hpp"
#include "uq/simulation/conditional_simulator.hpp"
#include "uq/tile/factorise.hpp"

namespace brink {
namespace {

using namespace uq;

double largest_size(std::span<const double> values) {
  return std::max(std::ranges::max(values), -std::ranges::min(values));
}

/// Only the root fits, so that all ranks work from the same bits.
Covariance as_on_root(const Covariance& covariance, const Communicator& ranks) {
  std::vector<double> numbers = covariance.range;
  numbers.insert(numbers.begin(),
                 {covariance.variance, covariance.smoothness, covariance.noise_variance, covariance.angle});
  numbers = from_root(numbers, ranks);
  return {.model = covariance.model,
          .variance = numbers[0],
          .range = {numbers.begin() + 4, numbers.end()},
          .smoothness = numbers[1],
          .noise_variance = numbers[2],
          .angle = numbers[3]};
}

class Analysis {
 public:
  Analysis(const RegionsProblem& problem, const Execution& execution)
      : problem_(&problem),
        execution_(&execution),
        streams_(execution.device),
        observed_(Observations::of(problem, warnings_)),
        sites_(with_covariates(problem.sites, problem.site_covariates)),
        geometry_(observed_.locations, problem.coordinates, problem.trend, problem.covariates.columns()),
        settings_(problem.regions),
        residuals_(residuals_from_trend(geometry_.observed_trend_terms(), observed_.values)) {
    if (problem.transform == Transform::log) settings_.threshold = std::log(settings_.threshold);
    require(problem.covariance.is_complete() ||
                std::ssize(residuals_) >= geometry_.observed_trend_terms().columns() + 3,
            "observations at {} places are too few to fit a covariance; give all of its numbers",
            residuals_.size());
    if (geometry_.lacks_a_direction()) {
      warnings_.emplace_back(
          problem.covariates.columns() > 0
              ? "among the observations, a term of the trend is constant or follows from the others, so its "
                "effect is "
                "unknown, and sites where it does not may be less certain than stated"
              : "the observations lie on one line or plane, so the trend is taken as level across it, and "
                "sites "
                "off it may be less certain than stated");
    }
  }

  KrigedRegions run() {
    result_.covariance = given_covariance(problem_->covariance);
    const double rounding = 1e-13 * largest_size(observed_.values);
    if (problem_->covariance.is_complete()) {
      krige_and_simulate();
    } else if (largest_size(residuals_) <= rounding) {
      follow_the_trend(rounding);
    } else {
      fit();
      krige_and_simulate();
    }
    Regions& regions = result_.regions;
    if (!result_.robust)
      std::ranges::transform(regions.score, std::back_inserter(regions.probability), normal_probability);
    for (std::string& text : warnings_) result_.warnings.push_back({std::move(text)});
    return std::move(result_);
  }

 private:
  void fit() {
    std::vector<std::string> warnings;
    execution_->ranks.on_root([&] {
      result_.covariance = fit_covariance(problem_->covariance, geometry_, residuals_, observed_.own_noise,
                                          *streams_.blas, *execution_, warnings);
    });
    result_.covariance = as_on_root(result_.covariance, execution_->ranks);
    std::ranges::move(from_root(warnings, execution_->ranks), std::back_inserter(warnings_));
  }

  void krige_and_simulate() {
    const Covariance& covariance = result_.covariance;
    const Kriging kriging(geometry_, observed_.values, covariance, *streams_.blas, observed_.own_noise);
    result_.observation_jitter = kriging.jitter();
    if (kriging.jitter() > 0) {
      warnings_.push_back(
          fmt::format("the observations' covariance is singular to rounding (repeated locations, or a very "
                      "smooth model without noise); {:g} of the variance was added as noise",
                      kriging.jitter()));
    }
    const std::vector<LeftOut> left_out = leave_some_out(kriging);
    result_.checks =
        check_model(left_out, covariance, geometry_.observed_points(), residuals_, observed_.own_noise);
    warn_of_misfit(result_, problem_->chosen_errors());

    const Prediction prediction = kriging.predict(sites_, *execution_);
    const std::vector<double> left_out_sd = problem_->chosen_errors() == Errors::robust
                                                ? find_robust_regions(kriging, prediction, left_out)
                                                : find_gaussian_regions(kriging, prediction, left_out);
    std::vector<double> left_out_means;
    left_out_means.reserve(left_out.size());
    for (const LeftOut& one : left_out) left_out_means.push_back(observed_.values[one.row] - one.error);
    result_.checks.misplaced = count_misplaced(left_out, scores_of(left_out_means, left_out_sd, settings_, 0),
                                               observed_.values, result_.regions, settings_);
  }

  /// Simulates errors whose correlations are the kriging errors' covariances over these deviations.
  void calibrate(const Kriging& kriging, std::span<const double> sd, Regions& regions) {
    ConditionalSimulator simulator(kriging, sites_, sd, settings_, problem_->simulation, streams_,
                                   *execution_);
    classify(simulator.tails({&regions.score, 1}).front(), settings_, regions);
    result_.simulated = simulator.reports();
    std::ranges::copy(simulator.warnings(), std::back_inserter(warnings_));
  }

  /// These two return the deviation that each left-out observation would have as a site.
  std::vector<double> find_gaussian_regions(const Kriging& kriging, const Prediction& prediction,
                                            std::span<const LeftOut> left_out) {
    const Covariance& covariance = result_.covariance;
    Regions& regions = result_.regions;
    regions = {.mean = prediction.mean, .sd = standard_errors(prediction.mspe, covariance.variance)};
    regions.score = scores_of(regions.mean, regions.sd, settings_, rounding_of(covariance.variance));
    calibrate(kriging, regions.sd, regions);
    std::vector<double> mspe;
    for (const LeftOut& one : left_out)
      mspe.push_back(one.variance - covariance.noise_variance -
                     (observed_.own_noise.empty() ? 0 : observed_.own_noise[one.row]));
    return standard_errors(mspe, covariance.variance);
  }

  std::vector<double> find_robust_regions(const Kriging& kriging, const Prediction& prediction,
                                          std::span<const LeftOut> left_out) {
    const ErrorModel model(observed_, geometry_, result_.covariance, !problem_->covariance.noise_variance,
                           left_out, result_.checks);
    SiteErrors errors = model.at(sites_, prediction);
    Regions gaussian{.score = scores_of(errors.mean, errors.gaussian_sd, settings_, 0)};
    calibrate(kriging, errors.unread_sd, gaussian);

    Regions& regions = result_.regions;
    regions = {.mean = std::move(errors.mean), .sd = std::move(errors.sd)};
    regions.score = scores_of(regions.mean, regions.sd, settings_, 0);
    classify_within_budgets(gaussian, model.parameters().degrees_of_freedom, settings_, regions);
    result_.robust = model.parameters();
    return model.left_out_sd();
  }

  /// Without any scatter, the fitted variance is 0, and kriging under any covariance gives the trend.
  void follow_the_trend(double rounding) {
    warnings_.emplace_back(
        "the observations are constant or follow the trend exactly, so no covariance can be fitted and no "
        "uncertainty was modelled");
    const double length = diameter_of(geometry_.observed_points());
    const Kriging kriging(geometry_, observed_.values,
                          {.model = CovarianceModel::exponential, .range = {length}, .noise_variance = 1},
                          *streams_.blas);
    result_.covariance.variance = 0;
    if (result_.covariance.range.empty()) result_.covariance.range = {length};
    Regions& regions = result_.regions;
    regions = {.mean = kriging.predict(sites_, *execution_).mean,
               .sd = std::vector<double>(problem_->sites.rows())};
    regions.score = scores_of(regions.mean, regions.sd, settings_, rounding);
    classify({}, settings_, regions);
  }

  const RegionsProblem* problem_;
  const Execution* execution_;
  Streams streams_;
  KrigedRegions result_;
  std::vector<std::string> warnings_;  ///< that are not grave
  Observations observed_;
  Table sites_;  // with their covariates
  Geometry geometry_;
  RegionSettings settings_;  // like the values, after the transform
  std::vector<double> residuals_;
};

}  // namespace

double memory_needed(const RegionsProblem& problem, const Execution& execution) {
  const auto observations = static_cast<double>(problem.locations.rows());
  const auto sites = static_cast<double>(problem.sites.rows());
  double working = 8 * observations *
                   std::max(std::min<double>(most_left_out, observations),
                            std::min(sites, static_cast<double>(Kriging::chunk(execution.device))));
  const TileLayout layout = choose_layout(problem.sites.rows(), problem.simulation, execution);
  if (problem.simulation.method == SimulationMethod::full) {
    working =
        std::max(working, ConditionalSimulator::least_memory(layout, problem.locations.rows(),
                                                             problem.simulation.precision, execution.device));
  }
  return 8 * square(observations) + working + Calibration::bytes(problem.regions.draws);
}

KrigedRegions find_regions(const RegionsProblem& problem, const Execution& execution) {
  validate(problem);
  const bool is_full = problem.simulation.method == SimulationMethod::full;
  require_memory(execution.device, memory_needed(problem, execution),
                 fmt::format("a problem of {} observations and {} sites", problem.locations.rows(),
                             problem.sites.rows()),
                 is_full ? "use method screened, fewer sites or more ranks"
                         : "use a sample of the observations, or a window",
                 execution.ranks);
  return Analysis(problem, execution).run();
}

Regions threshold_field(std::span<const double> values, const RegionSettings& settings) {
  Regions regions{.mean = {values.begin(), values.end()}, .sd = std::vector<double>(values.size())};
  regions.score = scores_of(regions.mean, regions.sd, settings, 0);
  std::ranges::transform(regions.score, std::back_inserter(regions.probability), normal_probability);
  classify({}, settings, regions);
  return regions;
}

RegionCheck check_regions(const Regions& regions, std::span<const double> truth,
                          const RegionSettings& settings) {
  require(regions.inner.size() == truth.size() && regions.outer.size() == truth.size(),
          "the true field has {} values, but the inner region has {} sites and the outer {}", truth.size(),
          regions.inner.size(), regions.outer.size());
  require(std::ranges::none_of(truth, [](double value) { return std::isnan(value); }),
          "the true field must have a value at every site");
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
