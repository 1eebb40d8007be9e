#include "uq/robust/error_model.hpp"

#include <algorithm>
#include <cmath>

#include "uq/kriging/scores.hpp"

namespace brink::uq {
namespace {

constexpr Index scatter_neighbours = 8;

RobustErrors tails_from(const ModelChecks& checks) {
  // A sample's kurtosis is itself uncertain, by about 4/√n.
  const double doubt = 4 / std::sqrt(std::max(1.0, static_cast<double>(checks.residuals.size())));
  return {.degrees_of_freedom = 4 + 3 / (std::max(checks.kurtosis - 3, 0.0) + doubt),
          .local_weight = std::clamp(1 - 3 / checks.kurtosis, 0.0, 0.8)};
}

}  // namespace

ErrorModel::ErrorModel(const Observations& observations, const Geometry& geometry,
                       const Covariance& covariance, bool noise_was_fitted, std::span<const LeftOut> left_out,
                       const ModelChecks& checks)
    : observations_(&observations),
      geometry_(&geometry),
      covariance_(&covariance),
      noise_was_fitted_(noise_was_fitted),
      left_out_(left_out),
      metric_(RangeMetric::of(covariance)),
      nearest_(metric_.scaled(geometry.observed_points())),
      parameters_(tails_from(checks)),
      understatement_(std::max(1.0, square(checks.rms))) {
  const double unexplained = covariance.noise_variance - observations.sensor_noise.value_or(0);
  parameters_.short_range_variance =
      (noise_was_fitted ? std::max(unexplained, 0.0) : 0) + observations.merged_scatter;

  const Table points = metric_.scaled(geometry.observed_points());
  for (const LeftOut& one : left_out) {
    std::vector<NearestPoints::Found> others = nearest_.around(points.row(one.row), scatter_neighbours + 1);
    if (std::erase_if(others, [&](const auto& found) { return found.row == one.row; }) == 0)
      others.pop_back();
    left_out_scatter_.push_back(scatter(others, observations.values[one.row] - one.error) / one.variance);
    mean_scatter_ += left_out_scatter_.back() / static_cast<double>(left_out.size());
  }
}

double ErrorModel::scatter(Neighbours neighbours, double value) const {
  double sum = 0;
  for (const NearestPoints::Found& neighbour : neighbours)
    sum += square(observations_->values[neighbour.row] - value);
  return sum / static_cast<double>(neighbours.size());
}

double ErrorModel::own_noise(Index row) const {
  return observations_->own_noise.empty() ? 0 : observations_->own_noise[row];
}

std::optional<double> ErrorModel::reading_variance(Index row) const {
  if (observations_->merged_scatter > 0) return std::nullopt;
  if (!noise_was_fitted_) return covariance_->noise_variance + own_noise(row);
  if (observations_->own_noise.empty() && !observations_->sensor_noise) return std::nullopt;
  return observations_->sensor_noise.value_or(0) + own_noise(row);
}

double ErrorModel::inflation(double relative_scatter) const {
  const double weight = mean_scatter_ > 0 ? parameters_.local_weight : 0;
  return understatement_ * (1 - weight + (weight > 0 ? weight * relative_scatter / mean_scatter_ : 0));
}

SiteErrors ErrorModel::at(const Table& sites, const Prediction& prediction) const {
  const Table points = metric_.scaled(geometry_->embed(sites));
  const std::vector<double> kriging_sd = standard_errors(prediction.mspe, covariance_->variance);
  const double short_range = parameters_.short_range_variance;
  SiteErrors errors{
      .mean = prediction.mean, .sd = kriging_sd, .gaussian_sd = kriging_sd, .unread_sd = kriging_sd};
#pragma omp parallel for schedule(dynamic, 256)
  for (Index site = 0; site < points.rows(); ++site) {
    const std::vector<NearestPoints::Found> neighbours =
        nearest_.around(points.row(site), scatter_neighbours);
    const double mspe = square(kriging_sd[site]);
    double noise = covariance_->noise_variance + observations_->merged_scatter;
    for (const NearestPoints::Found& neighbour : neighbours)
      noise += own_noise(neighbour.row) / static_cast<double>(neighbours.size());
    const double factor =
        mspe + noise > 0 ? inflation(scatter(neighbours, errors.mean[site]) / (mspe + noise)) : 1;
    double variance = mspe + short_range;
    double widened = factor * variance;
    errors.unread_sd[site] = std::sqrt(variance);

    const Index row = neighbours.front().row;
    if (const auto reading =
            neighbours.front().squared_distance == 0 ? reading_variance(row) : std::nullopt) {
      // The reading shares the site's short-range variation, and differs from the field only by its own
      // error.
      const double share = *reading > 0 ? short_range / (short_range + *reading) : 1;
      errors.mean[site] = std::lerp(errors.mean[site], observations_->values[row], share);
      variance = share * *reading + square(1 - share) * mspe;
      widened = std::min(factor * variance, std::max(variance, *reading));
      if (variance == 0) errors.unread_sd[site] = 0;
    }
    errors.gaussian_sd[site] = std::sqrt(variance);
    errors.sd[site] = std::sqrt(widened);
  }
  return errors;
}

std::vector<double> ErrorModel::left_out_sd() const {
  std::vector<double> sd;
  for (std::size_t i = 0; i < left_out_.size(); ++i) {
    const double mspe =
        std::max(0.0, left_out_[i].variance - covariance_->noise_variance - own_noise(left_out_[i].row));
    sd.push_back(std::sqrt(inflation(left_out_scatter_[i]) * (mspe + parameters_.short_range_variance)));
  }
  return sd;
}

}  // namespace brink::uq
