#pragma once

#include <algorithm>
#include <vector>

namespace brink {

/// The value below which that percentage of them lie, without interpolation. There must be one, and no NaN.
inline double percentile_of(std::vector<double> values, int percent) {
  const auto place = values.begin() + std::ssize(values) * percent / 100;
  std::ranges::nth_element(values, place);
  return *place;
}

inline double median_of(std::vector<double> values) {
  return percentile_of(std::move(values), 50);
}

}  // namespace brink
