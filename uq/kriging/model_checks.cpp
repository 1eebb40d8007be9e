#include "uq/kriging/model_checks.hpp"

#include <boost/math/special_functions/erf.hpp>
#include <fmt/format.h>

#include <numbers>

#include "platform/math/distance.hpp"
#include "platform/math/sampling.hpp"

namespace brink::uq {
namespace {

constexpr Index most_paired = 1000;
constexpr int bins = 15;

std::vector<VariogramBin> variogram(const Covariance& covariance, const Table& points,
                                    std::span<const double> residuals) {
  const auto queue = make_queue(Device::cpu);
  const CovarianceKernel kernel(covariance, *queue);
  const std::vector<Index> rows =
      sample_without_replacement(points.rows(), most_paired, {.use = RandomUse::calibration_rows});
  // Pairs that are farther apart are too few and too dependent.
  const double width = diameter_of(points) / 3 / bins;
  std::vector<VariogramBin> sums(bins);
  for (std::size_t a = 0; a < rows.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const double distance = std::sqrt(squared_distance(points.row(rows[a]), points.row(rows[b])));
      if (distance / width >= bins) continue;
      VariogramBin& bin = sums[static_cast<int>(distance / width)];
      ++bin.pairs;
      bin.distance += distance;
      bin.empirical += square(residuals[rows[a]] - residuals[rows[b]]) / 2;
      bin.fitted += covariance.variance + covariance.noise_variance -
                    kernel.between(points.row(rows[a]), points.row(rows[b]));
    }
  }
  std::erase_if(sums, [](const VariogramBin& bin) { return bin.pairs == 0; });
  for (VariogramBin& bin : sums) {
    for (double* sum : {&bin.distance, &bin.empirical, &bin.fitted}) *sum /= static_cast<double>(bin.pairs);
  }
  return sums;
}

void summarise(ModelChecks& checks) {
  const auto count = static_cast<double>(checks.residuals.size());
  double second = 0;
  double fourth = 0;
  for (const double residual : checks.residuals) {
    checks.mean += residual / count;
    checks.largest = std::max(checks.largest, std::abs(residual));
    second += square(residual) / count;
    fourth += square(square(residual)) / count;
  }
  checks.rms = std::sqrt(second);
  if (second > 0) checks.kurtosis = fourth / square(second);
}

/// Each limit is both large enough to matter and far beyond chance.
void warn_of_misfit(const ModelChecks& checks, std::vector<std::string>& warnings) {
  const auto count = static_cast<double>(checks.residuals.size());
  const double rarest = std::numbers::sqrt2 * boost::math::erfc_inv(1e-4 / count);
  if (checks.largest > rarest * checks.rms || checks.kurtosis > 4 + 5 * std::sqrt(24 / count)) {
    warnings.push_back(
        fmt::format("the model fits badly, so the stated confidence may not hold: some observations are far "
                    "from what their neighbours predict (by up to {:.3g} standard deviations, with kurtosis "
                    "{:.3g} against a Gaussian's 3), as at a shock, a front or an outlier",
                    checks.largest, checks.kurtosis));
  }
  if (std::abs(std::log(checks.rms)) > std::max(0.2, 4 / std::sqrt(count))) {
    warnings.push_back(
        fmt::format("the model fits badly: its errors at observations that are left out are {:.2g} times "
                    "what it expects, so the regions are too {}",
                    checks.rms, checks.rms > 1 ? "bold" : "cautious"));
  }
}

}  // namespace

ModelChecks check_model(const Kriging& kriging, const Covariance& covariance, const Table& points,
                        std::span<const double> residuals, std::vector<std::string>& warnings) {
  ModelChecks checks{.residuals = kriging.left_out_residuals(sample_without_replacement(
                         points.rows(), most_left_out, {.use = RandomUse::calibration_rows})),
                     .variogram = variogram(covariance, points, residuals)};
  std::erase_if(checks.residuals, [](double residual) { return !std::isfinite(residual); });
  if (checks.residuals.empty()) return checks;
  summarise(checks);
  warn_of_misfit(checks, warnings);
  return checks;
}

}  // namespace brink::uq
