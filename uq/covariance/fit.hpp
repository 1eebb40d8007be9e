#pragma once

#include <string>
#include <vector>

#include "brink/regions.hpp"
#include "platform/linalg/blas.hpp"

namespace brink::uq {

/// The values less their least-squares trend.
std::vector<double> residuals_from_trend(const Table& trend_terms, std::span<const double> values);

/// Fits the numbers that the settings leave out, to the residuals at embedded points that have `axes` axes of
/// their own. Adds a warning for each that ends at a bound.
Covariance fit_covariance(const CovarianceSettings& settings, const Table& points, Index axes,
                          const Table& trend_terms, std::span<const double> residuals, Blas& blas,
                          const Execution& execution, std::vector<std::string>& warnings);

/// The settings' numbers, with defaults for those that they lack.
Covariance given_covariance(const CovarianceSettings& settings);

}  // namespace brink::uq
