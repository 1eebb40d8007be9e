#pragma once

#include "brink/study.hpp"
#include "emulator/fields/field_emulator.hpp"
#include "study/analyse/estimate.hpp"

namespace brink::study {

/// A column reduction over a block of draws, one cell a column.
struct TallyCells {
  struct Value {
    double passes = 0;
    double surely_passes = 0;  ///< by the cell's margin
    double possibly_passes = 0;
    double sum = 0;
    double sum_of_squares = 0;
  };

  MatrixView<double> draws;
  const double* weights;  ///< of the draws
  const double* cutoffs;
  const double* margins;
  Value* tallies;

  [[nodiscard]] BRINK_PORTABLE Value term(Index draw, Index cell) const {
    const double value = draws(draw, cell);
    const double weight = weights[draw];
    return {.passes = value >= cutoffs[cell] ? weight : 0.0,
            .surely_passes = value >= cutoffs[cell] + margins[cell] ? weight : 0.0,
            .possibly_passes = value >= cutoffs[cell] - margins[cell] ? weight : 0.0,
            .sum = weight * value,
            .sum_of_squares = weight * square(value)};
  }
  BRINK_PORTABLE static Value combine(const Value& a, const Value& b) {
    return {.passes = a.passes + b.passes,
            .surely_passes = a.surely_passes + b.surely_passes,
            .possibly_passes = a.possibly_passes + b.possibly_passes,
            .sum = a.sum + b.sum,
            .sum_of_squares = a.sum_of_squares + b.sum_of_squares};
  }
  BRINK_PORTABLE void store(Index cell, const Value& value) const {
    tallies[cell] = combine(tallies[cell], value);
  }
};

struct FieldRegions {
  Regions regions;
  /// Each cell's, between those that it would have if all of the emulator's errors lay at one end.
  std::vector<Estimate> chances;
};

/// Only the mean, sd and probability.
Regions field_moments(const emulator::FieldEmulator& emulator, const StudySettings& settings, Blas& blas,
                      const Execution& execution);

/// The cells that would lie between the regions if the emulator's mean were exact.
Index band_of_inputs(const emulator::FieldEmulator& emulator, StudySettings settings, Blas& blas,
                     const Execution& execution);

/// The regions for a new run, from emulated fields at parameters drawn from their distributions.
FieldRegions field_regions(const emulator::FieldEmulator& emulator, const StudySettings& settings, Blas& blas,
                           const Execution& execution);

}  // namespace brink::study
