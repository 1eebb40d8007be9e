#pragma once

#include "uq/kriging/kriging.hpp"

namespace brink::uq {

/// The observations that are each predicted from the others.
inline constexpr Index most_left_out = 4096;

/// The points are embedded, and the residuals are from the least-squares trend. Warns if the model fits
/// badly.
ModelChecks check_model(const Kriging& kriging, const Covariance& covariance, const Table& points,
                        std::span<const double> residuals, std::vector<std::string>& warnings);

}  // namespace brink::uq
