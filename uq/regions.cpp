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
  numbers.insert(numbers.begin(), {covariance.variance, covariance.smoothness, covariance.noise_variance});
  numbers = from_root(numbers, ranks);
  return {.model = covariance.model,
          .variance = numbers[0],
          .range = {numbers.begin() + 3, numbers.end()},
          .smoothness = numbers[1],
          .noise_variance = numbers[2]};
}

class Analysis {
 public:
  Analysis(const RegionsProblem& problem, const Execution& execution)
      : problem_(&problem),
        execution_(&execution),
        streams_(execution.device),
        geometry_(problem.locations, problem.coordinates, problem.trend),
        settings_(problem.regions),
        values_(problem.observations) {
    if (problem.transform == Transform::log) {
      for (double& value : values_) value = std::log(value);
      settings_.threshold = std::log(settings_.threshold);
    }
    residuals_ = residuals_from_trend(geometry_.observed_trend_terms(), values_);
    if (geometry_.lacks_a_direction()) {
      result_.warnings.emplace_back(
          "the observations lie on one line or plane, so the trend is taken as level across it, and sites "
          "off it may be less certain than stated");
    }
  }

  KrigedRegions run() {
    result_.covariance = given_covariance(problem_->covariance);
    const double rounding = 1e-13 * largest_size(values_);
    if (problem_->covariance.is_complete()) {
      krige_and_simulate();
    } else if (largest_size(residuals_) <= rounding) {
      follow_the_trend(rounding);
    } else {
      fit();
      krige_and_simulate();
    }
    Regions& regions = result_.regions;
    std::ranges::transform(regions.score, std::back_inserter(regions.probability), normal_probability);
    return std::move(result_);
  }

 private:
  void fit() {
    std::vector<std::string> warnings;
    execution_->ranks.on_root([&] {
      result_.covariance =
          fit_covariance(problem_->covariance, geometry_.observed_points(), problem_->locations.columns(),
                         geometry_.observed_trend_terms(), residuals_, *streams_.blas, *execution_, warnings);
    });
    result_.covariance = as_on_root(result_.covariance, execution_->ranks);
    std::ranges::move(from_root(warnings, execution_->ranks), std::back_inserter(result_.warnings));
  }

  void krige_and_simulate() {
    const Covariance& covariance = result_.covariance;
    const Kriging kriging(geometry_, values_, covariance, *streams_.blas);
    result_.observation_jitter = kriging.jitter();
    if (kriging.jitter() > 0) {
      result_.warnings.push_back(
          fmt::format("the observations' covariance is singular to rounding (repeated locations, or a very "
                      "smooth model without noise); {:g} of the variance was added as noise",
                      kriging.jitter()));
    }
    result_.checks =
        check_model(kriging, covariance, geometry_.observed_points(), residuals_, result_.warnings);

    Prediction prediction = kriging.predict(problem_->sites, *execution_);
    Regions& regions = result_.regions;
    regions = {.mean = std::move(prediction.mean),
               .sd = standard_errors(prediction.mspe, covariance.variance)};
    regions.score = scores_of(regions.mean, regions.sd, settings_, rounding_of(covariance.variance));

    ConditionalSimulator simulator(kriging, problem_->sites, regions.sd, settings_, problem_->simulation,
                                   streams_, *execution_);
    classify(simulator.tails({&regions.score, 1}).front(), settings_, regions);
    result_.simulated = simulator.reports();
    std::ranges::copy(simulator.warnings(), std::back_inserter(result_.warnings));
  }

  /// Without any scatter, the fitted variance is 0, and kriging under any covariance gives the trend.
  void follow_the_trend(double rounding) {
    result_.warnings.emplace_back(
        "the observations are constant or follow the trend exactly, so no covariance can be fitted and no "
        "uncertainty was modelled");
    const double length = diameter_of(geometry_.observed_points());
    const Kriging kriging(geometry_, values_,
                          {.model = CovarianceModel::exponential, .range = {length}, .noise_variance = 1},
                          *streams_.blas);
    result_.covariance.variance = 0;
    if (result_.covariance.range.empty()) result_.covariance.range = {length};
    Regions& regions = result_.regions;
    regions = {.mean = kriging.predict(problem_->sites, *execution_).mean,
               .sd = std::vector<double>(problem_->sites.rows())};
    regions.score = scores_of(regions.mean, regions.sd, settings_, rounding);
    classify({}, settings_, regions);
  }

  const RegionsProblem* problem_;
  const Execution* execution_;
  Streams streams_;
  Geometry geometry_;
  RegionSettings settings_;  // like the values, after the transform
  std::vector<double> values_;
  std::vector<double> residuals_;
  KrigedRegions result_;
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
