// The loop bodies of a study's analysis.
#pragma once

#include <cmath>

#include "platform/device/loops.hpp"
#include "platform/linalg/matrix.hpp"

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

/// A column reduction over a block of signed departures from the centre, one field a column.
struct CountPassing {
  using Value = double;

  MatrixView<double> fields;
  const double* cutoffs;
  double* counts;

  [[nodiscard]] BRINK_PORTABLE double term(Index cell, Index field) const {
    return fields(cell, field) >= cutoffs[cell] ? 1 : 0;
  }
  BRINK_PORTABLE static double combine(double a, double b) { return a + b; }
  BRINK_PORTABLE void store(Index column, double value) const { counts[column] += value; }
};

/// A column reduction over a block of errors, one cell a column.
struct LargestSize {
  using Value = double;

  MatrixView<double> values;
  double* largest;

  [[nodiscard]] BRINK_PORTABLE double term(Index run, Index cell) const {
    return std::abs(values(run, cell));
  }
  BRINK_PORTABLE static double combine(double a, double b) { return a > b ? a : b; }
  BRINK_PORTABLE void store(Index cell, double value) const { largest[cell] = value; }
};

}  // namespace brink::study
