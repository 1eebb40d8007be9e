// Loop bodies that build a starting state where it is to live. A row is a position along x, and a column is
// one of the layout's rows.
#pragma once

#include <cmath>

#include "brink/solver/problem.hpp"
#include "solver/domain/survey.hpp"
#include "solver/state/stored_cell.hpp"

namespace brink::solver {

/// Copies a block's values, or one for all, into an array with a halo.
struct Scatter {
  Layout layout;
  const double* values;
  Numbers array;
  double for_all = 0;

  BRINK_PORTABLE void operator()(Index x, Index row) const {
    array.set(layout.place(layout.cell_in_row(x, row)),
              values != nullptr ? values[x + row * layout.cells[0]] : for_all);
  }
};

template <class Eq>
struct MakeConserved {
  Layout layout;
  Eq equations;
  Numbers state;

  BRINK_PORTABLE void operator()(Index x, Index row) const {
    make_conserved(equations, state + layout.place(layout.cell_in_row(x, row)), layout.size);
  }
};

/// Sums a deposit's weights along each row, and adds `energy_density` times each to the energy.
struct SpreadDeposit {
  using Value = double;

  Layout layout;
  Index3 offset;  ///< of the block
  Point lower;
  Point spacing;
  Point period;  ///< 0 along an axis that has none
  Point at;
  double radius;
  double taper;
  double energy_density;
  const Ring* rings;
  WallView walls;
  const char* is_reached;  ///< for each of the block's cells; null if no wall can be in the way
  double unit_volume = 1;  ///< of the largest ring that it reaches
  Numbers energy;
  double* row_sums;

  /// A weight is a multiple of 2⁻²⁰, and of 2⁻³⁶ with its cell's volume, so that the sum is exact in any
  /// order.
  [[nodiscard]] BRINK_PORTABLE double term(Index x, Index row) const {
    const Index3 cell = layout.cell_in_row(x, row);
    if (std::isnan(energy[layout.place(cell)])) return 0;
    if (is_reached != nullptr && is_reached[x + row * layout.cells[0]] == 0) return 0;
    double distance_squared = 0;
    for (int axis = 0; axis < layout.dimensions; ++axis) {
      const double position = static_cast<double>(offset[axis] + cell[axis]) + 0.5;
      double away = lower[axis] + unfused_product(position, spacing[axis]) - at[axis];
      if (period[axis] > 0) away = std::remainder(away, period[axis]);
      if (std::abs(away) >= radius) return 0;
      distance_squared += unfused_product(away, away);
    }
    const double share = larger(0.0, smaller((radius - std::sqrt(distance_squared)) / taper, 1.0));
    const double weight = std::round(0x1p20 * share) * 0x1p-20;
    energy.set(layout.place(cell), energy[layout.place(cell)] + unfused_product(energy_density, weight));
    return std::round(0x1p36 * weight * relative_volume(layout, rings, walls, cell) / unit_volume) * 0x1p-36;
  }
  BRINK_PORTABLE static double combine(double a, double b) { return a + b; }
  BRINK_PORTABLE void store(Index row, double sum) const { row_sums[row] = sum; }
};

}  // namespace brink::solver
