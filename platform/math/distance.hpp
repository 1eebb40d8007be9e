#pragma once

#include <span>

#include "platform/device/portable.hpp"

namespace brink {

inline double squared_distance(std::span<const double> a, std::span<const double> b) {
  double sum = 0;
  for (std::size_t d = 0; d < a.size(); ++d) sum += square(a[d] - b[d]);
  return sum;
}

}  // namespace brink
