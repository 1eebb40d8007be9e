#pragma once

#include "brink/study.hpp"
#include "emulator/fields/field_emulator.hpp"

namespace brink::study {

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
  BRINK_PORTABLE void store(Index column, double value) const { counts[column] = value; }
};

/// Sobol's indices of the number of cells in which the emulated mean passes the limit, by the estimators of
/// Saltelli and others (2010) and of Jansen (1999). All are 0 if that number never changes.
std::vector<Sensitivity> sensitivities(const emulator::FieldEmulator& emulator, const StudySettings& settings,
                                       Blas& blas, const Execution& execution);

}  // namespace brink::study
