#pragma once

#include <vector>

namespace brink::emulator {

/// What the scale of a design's Student's t is multiplied by.
struct Intervals {
  double sd;
  double half_width;  ///< of the 95% interval

  explicit Intervals(int design_size);
};

/// The factor on all intervals with which they cover 95% of new values, from the errors of predictions at
/// rows that were left out, each over its scale.
double calibration_factor(std::vector<double> standardised_errors, int design_size);

}  // namespace brink::emulator
