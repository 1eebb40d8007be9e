#pragma once

#include <cmath>

#include "brink/emulator.hpp"
#include "platform/portable.hpp"

namespace brink::emulator {

/// The training data and settings, as pointers into one device's memory.
struct Model {
  const double* inputs = nullptr;   ///< column by column
  const double* outputs = nullptr;  ///< row by row
  const double* theta = nullptr;
  int rows = 0;
  int dimensions = 0;
  int output_count = 0;
  int theta_count = 0;

  int start = 0;
  int size = 0;
  int candidates = 0;
  int stages = 1;
  double nugget = 0;
  bool fit = false;
  ThetaBounds bounds;
  ThetaPrior prior;

  [[nodiscard]] BRINK_PORTABLE double input(int row, int d) const { return inputs[Index{d} * rows + row]; }
};

/// Sites and the room for their results, one site after another.
struct Batch {
  Index count = 0;
  const double* sites = nullptr;
  int* designs = nullptr;
  double* theta = nullptr;
  double* mean = nullptr;
  double* scale = nullptr;    ///< √(ψ v / n), the scale of Student's t
  double* factors = nullptr;  ///< optional; see LocalFactor
};

/// The correlation of a point, whose coordinates lie `stride` apart, with another.
BRINK_PORTABLE double correlation(const double* a, Index a_stride, const double* b, Index b_stride,
                                  const double* inverse_theta, int dimensions) {
  double exponent = 0;
  for (int d = 0; d < dimensions; ++d)
    exponent += square(a[d * a_stride] - b[d * b_stride]) * inverse_theta[d];
  return std::exp(-exponent);
}

}  // namespace brink::emulator
