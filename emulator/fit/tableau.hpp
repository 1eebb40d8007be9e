#pragma once

#include "brink/table.hpp"
#include "platform/device/portable.hpp"

namespace brink::emulator {

/// The lower triangle of a design's symmetric matrix, bordered by a row for the site and one for each output.
/// Sweeping it (Goodnight 1979) gives everything that a fit or a prediction needs:
///
///     K                      −K⁻¹
///     kᵀ  1 + g       →      kᵀK⁻¹   v
///     Yᵀ  0       0          YᵀK⁻¹   −mean   −ψ
///
/// The outputs share their last column, because their products with one another are of no use.
struct Tableau {
  int size = 0;  ///< of the design, and so the site's row and column
  int rows = 0;
  int stride = 0;
  double* entries = nullptr;
  double* pivots = nullptr;  ///< whose product is |K|
  double* column = nullptr;  ///< scratch: one entry for each row

  [[nodiscard]] BRINK_PORTABLE double* row(int i) const { return entries + Index{i} * stride; }
  [[nodiscard]] BRINK_PORTABLE double* output_row(int output) const { return row(size + 1 + output); }
  [[nodiscard]] BRINK_PORTABLE double variance() const { return row(size)[size]; }
  [[nodiscard]] BRINK_PORTABLE double mean(int output) const { return -output_row(output)[size]; }
  [[nodiscard]] BRINK_PORTABLE double psi(int output) const { return -output_row(output)[size + 1]; }

  /// Room for i values that the sweep leaves alone, above the diagonal.
  [[nodiscard]] BRINK_PORTABLE double* spare_row(int i) const { return row(size - i) + size + 1 - i; }
};

template <class Team>
BRINK_PORTABLE void sweep_in_memory(Team& team, const Tableau& tableau) {
  const int n = tableau.size;
  double* const column = tableau.column;
  for (int p = 0; p < n; ++p) {
    // With the pivot's row and column cleared, one rank-one update serves every entry.
    team.for_each(tableau.rows, [&](int i) {
      double& entry = i < p ? tableau.row(p)[i] : tableau.row(i)[p];
      column[i] = entry;
      entry = 0;
    });
    team.for_each(1, [&](int) {
      tableau.pivots[p] = column[p];
      column[p] = -1;
    });
    const double inverse_pivot = 1 / tableau.pivots[p];
    team.for_each_row(tableau.rows, [&](int i) {
      double* const row = tableau.row(i);
      const double weight = column[i] * inverse_pivot;
      team.along_row((i < n ? i : n) + 1, [&](int j) { row[j] -= weight * column[j]; });
      if (i > n) team.along_row(1, [&](int) { row[n + 1] -= weight * column[i]; });
    });
  }
}

}  // namespace brink::emulator
