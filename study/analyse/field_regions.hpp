#pragma once

#include "brink/study.hpp"
#include "emulator/fields/field_emulator.hpp"

namespace brink::study {

/// A column reduction over a block of draws, one cell a column.
struct TallyCells {
  struct Value {
    double passes = 0;
    double sum = 0;
    double sum_of_squares = 0;
  };

  MatrixView<double> draws;
  const double* cutoffs;
  Value* tallies;

  [[nodiscard]] BRINK_PORTABLE Value term(Index draw, Index cell) const {
    const double value = draws(draw, cell);
    return {.passes = value >= cutoffs[cell] ? 1.0 : 0.0, .sum = value, .sum_of_squares = square(value)};
  }
  BRINK_PORTABLE static Value combine(const Value& a, const Value& b) {
    return {.passes = a.passes + b.passes,
            .sum = a.sum + b.sum,
            .sum_of_squares = a.sum_of_squares + b.sum_of_squares};
  }
  BRINK_PORTABLE void store(Index cell, const Value& value) const {
    tallies[cell] = combine(tallies[cell], value);
  }
};

/// A cell passes the limit when its signed departure from the emulator's centre reaches its cutoff.
std::vector<double> cutoffs_of(const emulator::FieldEmulator& emulator, const RegionSettings& settings);

/// Only the mean, sd and probability.
Regions field_moments(const emulator::FieldEmulator& emulator, const StudySettings& settings, Blas& blas,
                      const Execution& execution);

/// The cells that would lie between the regions if the emulator's mean were exact.
Index band_of_inputs(const emulator::FieldEmulator& emulator, StudySettings settings, Blas& blas,
                     const Execution& execution);

/// The regions for a new run, from emulated fields at parameters drawn from their distributions.
Regions field_regions(const emulator::FieldEmulator& emulator, const StudySettings& settings, Blas& blas,
                      const Execution& execution);

}  // namespace brink::study
