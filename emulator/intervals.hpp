#pragma once

#include <vector>

#include "brink/table.hpp"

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

/// A further factor on them. A fit to few rows suits those rows by chance, and their few errors may all
/// happen to be small.
double allowance_for_few_rows(Index rows, Index inputs);

}  // namespace brink::emulator
