#include "emulator/intervals.hpp"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>

#include "platform/device/portable.hpp"

namespace brink::emulator {

Intervals::Intervals(int design_size)
    : sd(std::sqrt(design_size / (design_size - 2.0))),
      half_width(quantile(boost::math::students_t(design_size), 0.975)) {}

double calibration_factor(std::vector<double> standardised_errors, int design_size) {
  if (standardised_errors.empty()) return 1;
  const Intervals intervals(design_size);
  for (double& error : standardised_errors) error = std::abs(error) / intervals.half_width;
  std::ranges::sort(standardised_errors);
  // A new error is as likely to take any rank among these. Too few of them can only show that intervals are
  // short.
  const auto rank = divide_up<std::size_t>(19 * (standardised_errors.size() + 1), 20);
  return rank <= standardised_errors.size() ? standardised_errors[rank - 1]
                                            : std::max(1.0, standardised_errors.back());
}

double allowance_for_few_rows(Index rows, Index inputs) {
  const auto fitted = static_cast<double>(inputs + 2);  // the lengthscales, the nugget and the variance
  return std::min(1 + 2 * fitted / static_cast<double>(rows), 3.0);
}

}  // namespace brink::emulator
