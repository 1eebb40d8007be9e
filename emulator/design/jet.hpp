#pragma once

#include <cmath>

namespace brink::emulator {

/// A value with its first two derivatives in one variable.
struct Jet {
  double value = 0;
  double first = 0;
  double second = 0;

  /// f(this), given f, f' and f'' at the value.
  [[nodiscard]] Jet through(double f, double slope, double curvature) const {
    return {.value = f, .first = slope * first, .second = slope * second + curvature * first * first};
  }
  friend Jet operator+(const Jet& a, const Jet& b) {
    return {.value = a.value + b.value, .first = a.first + b.first, .second = a.second + b.second};
  }
  friend Jet operator-(const Jet& a, const Jet& b) {
    return {.value = a.value - b.value, .first = a.first - b.first, .second = a.second - b.second};
  }
  friend Jet operator*(double a, const Jet& b) { return b.through(a * b.value, a, 0); }
  friend Jet operator*(const Jet& a, const Jet& b) {
    return {.value = a.value * b.value,
            .first = a.first * b.value + a.value * b.first,
            .second = a.second * b.value + 2 * a.first * b.first + a.value * b.second};
  }
  friend Jet log(const Jet& a) { return a.through(std::log(a.value), 1 / a.value, -1 / (a.value * a.value)); }
  friend Jet pow(const Jet& a, double p) {
    const double f = std::pow(a.value, p);
    return a.through(f, p * f / a.value, p * (p - 1) * f / (a.value * a.value));
  }
};

}  // namespace brink::emulator
