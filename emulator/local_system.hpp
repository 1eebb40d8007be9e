// The linear algebra of one finished design, on the matrix [K | k | Y].
#pragma once

#include <cmath>

#include "emulator/workspace.hpp"

namespace brink::emulator {

struct LocalSystem {
  const Model& model;
  const DesignSpace& space;
  const double* site;
  const int* design;

  [[nodiscard]] BRINK_PORTABLE int site_column() const { return model.size; }
  [[nodiscard]] BRINK_PORTABLE int output_column(int output) const { return model.size + 1 + output; }
  [[nodiscard]] BRINK_PORTABLE double* point(int i) const {
    return space.points + Index{i} * model.dimensions;
  }
  [[nodiscard]] BRINK_PORTABLE double correlation_with(int i, const double* other) const {
    return correlation(point(i), 1, other, 1, space.inverse_theta, model.dimensions);
  }

  template <class Team>
  BRINK_PORTABLE void gather_points(Team& team) const {
    team.for_each(model.size, [&](int i) {
      for (int d = 0; d < model.dimensions; ++d) point(i)[d] = model.input(design[i], d);
    });
  }

  template <class Team>
  BRINK_PORTABLE void assemble(Team& team) const {
    team.for_each_below_diagonal(
        model.size, [&](int i, int j) { space.at(j, i) = space.at(i, j) = correlation_with(i, point(j)); });
    team.for_each(model.size, [&](int i) {
      space.at(i, i) = 1 + model.nugget;
      space.at(i, site_column()) = correlation_with(i, site);
      for (int o = 0; o < model.output_count; ++o) {
        space.at(i, output_column(o)) = model.outputs[Index{design[i]} * model.output_count + o];
      }
    });
  }

  /// Gauss-Jordan elimination to [K⁻¹ | K⁻¹k | K⁻¹Y], which also yields ψ. Returns log |K|.
  template <class Team>
  BRINK_PORTABLE double invert(Team& team) const {
    const int n = model.size;
    double log_determinant = 0;
    for (int p = 0; p < n; ++p) {
      const double pivot = space.at(p, p);
      log_determinant += std::log(pivot);
      team.for_each(space.width, [&](int t) {
        const double entry = space.at(p, t);
        if (t >= output_column(0)) {
          double& psi = space.psi[t - output_column(0)];
          psi = (p == 0 ? 0 : psi) + square(entry) / pivot;
        }
        // With the pivot's row and column cleared, one rank-one update serves every entry.
        space.pivot_row[t] = (t == p ? 1 : entry) / pivot;
        space.at(p, t) = 0;
        if (t < n) {
          space.pivot_column[t] = t == p ? -1 : space.at(t, p);
          space.at(t, p) = 0;
        }
      });
      team.subtract_outer_product(space.matrix, space.width, space.pivot_column, n, space.pivot_row,
                                  space.width);
    }
    return log_determinant;
  }

  /// Cholesky elimination to [Lᵀ | L⁻¹k | L⁻¹Y]. What lies below the diagonal is meaningless afterwards.
  template <class Team>
  BRINK_PORTABLE void factorise(Team& team) const {
    for (int p = 0; p < model.size; ++p) {
      const double inverse_root = 1 / std::sqrt(space.at(p, p));
      double* const row = &space.at(p, p);
      team.for_each(space.width - p, [&](int t) { row[t] *= inverse_root; });
      team.subtract_outer_product(row + space.width + 1, space.width, row + 1, model.size - p - 1, row + 1,
                                  space.width - p - 1);
    }
  }

  [[nodiscard]] BRINK_PORTABLE double column_product(int a, int b) const {
    double sum = 0;
    for (int i = 0; i < model.size; ++i) sum += space.at(i, a) * space.at(i, b);
    return sum;
  }
};

}  // namespace brink::emulator
