#pragma once

#include <functional>
#include <string>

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
  BRINK_PORTABLE void store(Index column, double value) const { counts[column] += value; }
};

struct Attribution {
  std::vector<Sensitivity> indices;  ///< all 0 if there is a note
  std::string note;                  ///< why they are withheld, as the rest of a sentence about the response
};

/// Sobol's indices of a response at points in ParameterSpace's coordinates, by the estimators of Saltelli and
/// others (2010) and of Jansen (1999). It takes more points while they are noisy, as far as the emulator
/// makes that cheap.
Attribution attribute(const std::function<std::vector<double>(const Table& points)>& response,
                      const emulator::FieldEmulator& emulator, const StudySettings& settings,
                      const Execution& execution);

/// That of the number of cells in which the emulated mean passes the limit. A cell whose training values
/// differ only by rounding does not count as changing.
Attribution attribute_area(const emulator::FieldEmulator& emulator, emulator::FieldEmulator::Fields training,
                           const StudySettings& settings, Blas& blas, const Execution& execution);

}  // namespace brink::study
