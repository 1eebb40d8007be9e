#pragma once

#include "uq/kriging/kriging.hpp"

namespace brink::uq {

/// The observations that are each predicted from the others.
inline constexpr Index most_left_out = 4096;

std::vector<LeftOut> leave_some_out(const Kriging& kriging);

/// All but `misplaced`. The points are embedded, and the residuals are from the least-squares trend.
ModelChecks check_model(std::span<const LeftOut> left_out, const Covariance& covariance, const Table& points,
                        std::span<const double> residuals, std::span<const double> own_noise);

/// From its checks. Robust errors allow for a misfit, so it is grave only with Gaussian ones.
void warn_of_misfit(KrigedRegions& result, Errors errors);

/// Judges each of those observations by the score that it got from the others.
Misplaced count_misplaced(std::span<const LeftOut> left_out, std::span<const double> scores,
                          std::span<const double> values, const Regions& regions,
                          const RegionSettings& settings);

}  // namespace brink::uq
