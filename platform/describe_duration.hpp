#pragma once

#include <fmt/format.h>

#include <cmath>
#include <string>

namespace brink {

inline std::string describe_duration(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", std::ceil(seconds));
  if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace brink
