// The correlation functions, of s = distance / range.
#pragma once

#include <cmath>
#include <cstdint>

#include "brink/regions.hpp"
#include "platform/device/portable.hpp"

namespace brink::uq {

/// The Matérn function as Chebyshev series on quarter octaves of s. They are accurate to rounding, far faster
/// than a Bessel function, and the same on every device.
struct MaternTable {
  static constexpr int terms = 14;
  static constexpr int pieces_per_octave = 4;
  static constexpr int lowest_octave = -64;  // closer points count as one
  static constexpr int octaves = 74;         // past s = 1024 the function is below 1e-300
  static constexpr int pieces = octaves * pieces_per_octave;

  const double* series = nullptr;

  BRINK_PORTABLE double operator()(double s) const {
    // The exponent and the first two bits of the mantissa number the piece; the rest place s within it.
    const auto bits = bits_as<std::uint64_t>(s);
    const int piece = static_cast<int>(bits >> 50) - (1023 + lowest_octave) * pieces_per_octave;
    if (piece < 0) return 1;
    if (piece >= pieces) return 0;
    const double x = static_cast<double>(bits & ((1ULL << 50) - 1)) * 0x1p-49 - 1;

    // Clenshaw's recurrence
    const double* const c = series + Index{piece} * terms;
    double next = 0;
    double after_next = 0;
    for (int k = terms - 1; k > 0; --k) {
      const double current = c[k] + 2 * x * next - after_next;
      after_next = next;
      next = current;
    }
    return c[0] + x * next - after_next;
  }
};

struct Correlation {
  CovarianceModel model{};
  double smoothness = 0;
  MaternTable matern;

  BRINK_PORTABLE double operator()(double s) const {
    switch (model) {
      case CovarianceModel::exponential: return std::exp(-s);
      case CovarianceModel::gaussian: return std::exp(-s * s);
      case CovarianceModel::power_exponential: return std::exp(-std::pow(s, smoothness));
      case CovarianceModel::matern: break;
    }
    return matern(s);
  }
};

}  // namespace brink::uq
