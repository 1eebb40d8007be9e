#include "emulator/left_out.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "emulator/intervals.hpp"
#include "platform/device/portable.hpp"

namespace brink::emulator {

double LeftOutRows::log_error(const Table& outputs) const {
  const Index count = outputs.columns();
  double total = 0;
  for (Index o = 0; o < count; ++o) {
    double sum = DBL_MIN;
    for (Index i = 0; i < std::ssize(rows); ++i) sum += square(mean[i * count + o] - outputs.at(rows[i], o));
    total += std::log(sum) - std::log(static_cast<double>(rows.size()));
  }
  return total / static_cast<double>(2 * count);
}

std::vector<double> LeftOutRows::interval_factors(const Table& outputs) const {
  std::vector<double> factors;
  for (Index o = 0; o < outputs.columns(); ++o) {
    std::vector<double> errors;
    for (Index i = 0; i < std::ssize(rows); ++i) {
      const Index k = i * outputs.columns() + o;
      if (scale[k] > 0) errors.push_back((mean[k] - outputs.at(rows[i], o)) / scale[k]);
    }
    factors.push_back(calibration_factor(std::move(errors), degrees_of_freedom));
  }
  return factors;
}

HeldOut LeftOutRows::beside(const Table& outputs, const std::vector<double>& factors) const {
  HeldOut all{.truth = outputs.select_rows(rows),
              .mean = {.names = outputs.names, .values = mean},
              .half_width = {.names = outputs.names, .values = scale},
              .rows = rows};
  const double half_width = Intervals(degrees_of_freedom).half_width;
  for (std::size_t k = 0; k < scale.size(); ++k)
    all.half_width.values[k] *= half_width * factors[k % factors.size()];
  return all;
}

LeftOutRows LeftOutRows::among(const std::vector<Index>& chosen) const {
  const Index count = std::ssize(mean) / std::ssize(rows);
  LeftOutRows some{.rows = chosen, .degrees_of_freedom = degrees_of_freedom};
  for (const Index row : chosen) {
    const Index first = count * (std::ranges::lower_bound(rows, row) - rows.begin());
    std::copy_n(&mean[first], count, std::back_inserter(some.mean));
    std::copy_n(&scale[first], count, std::back_inserter(some.scale));
  }
  return some;
}

}  // namespace brink::emulator
