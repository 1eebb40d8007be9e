// Choosing a site's design. Like the other steps of a site, it is written once for a Team: a CPU thread
// (team_cpu.hpp) or a GPU thread block (team_gpu.cuh).
#pragma once

#include <cmath>

#include "emulator/workspace.hpp"

namespace brink::emulator {

/// Gathers the candidates: the rows nearest to the site by unscaled distance, the lower row winning a tie.
template <class Team>
BRINK_PORTABLE void gather_candidates(Team& team, const Model& model, const double* site,
                                      const SearchSpace& search) {
  team.for_each(model.rows, [&](int row) {
    double distance = 0;
    for (int d = 0; d < model.dimensions; ++d) {
      const double offset = model.input(row, d) - site[d];
      distance += unfused_product(offset, offset);  // so that gridded rows tie alike on every device
    }
    search.row_distance[row] = distance;
  });
  team.select_smallest(search.row_distance, model.rows, model.candidates, search.pool);
  team.for_each(model.candidates, [&](int c) {
    for (int d = 0; d < model.dimensions; ++d) {
      search.points[d * model.candidates + c] = model.input(search.pool[c], d);
    }
  });
}

/// Conditions every candidate on `chosen`, the design's j-th point: one step of a pivoted Cholesky
/// factorisation, which costs O(j) a candidate.
template <class Team>
BRINK_PORTABLE void condition_candidates(Team& team, const Model& model, const double* inverse_theta,
                                         int chosen, int j, const SearchSpace& search) {
  const int count = model.candidates;
  const double inverse_root = 1 / std::sqrt(search.variance[chosen]);
  const double site_entry = search.covariance[chosen] * inverse_root;
  double* const entries = search.columns + Index{j} * count;

  // e(c) = (k(c, p) − w_c·w_p) / √v(p)
  team.for_each(count, [&](int c) {
    entries[c] =
        correlation(search.points + c, count, search.points + chosen, count, inverse_theta, model.dimensions);
  });
  team.subtract_projections(search.columns, j, count, chosen, entries);
  team.for_each(count, [&](int c) {
    entries[c] *= inverse_root;
    search.variance[c] -= square(entries[c]);
    search.covariance[c] -= entries[c] * site_entry;
  });
}

/// Writes the design's training rows in order of choice: the nearest first, then by ALC's score s(c)²/v(c).
template <class Team>
BRINK_PORTABLE void choose_design(Team& team, const Model& model, const double* site,
                                  const double* inverse_theta, const SearchSpace& search, int* design) {
  const int count = model.candidates;
  team.for_each(count, [&](int c) {
    search.taken[c] = 0;
    search.variance[c] = 1 + model.nugget;
    search.covariance[c] = correlation(search.points + c, count, site, 1, inverse_theta, model.dimensions);
  });
  for (int j = 0; j < model.size; ++j) {
    const int chosen = team.best(count, [&](int c) {
      if (search.taken[c] != 0) return -HUGE_VAL;
      if (j < model.start) return -search.row_distance[search.pool[c]];
      return square(search.covariance[c]) / search.variance[c];
    });
    team.once([&] {
      design[j] = search.pool[chosen];
      search.taken[chosen] = 1;
    });
    if (model.start < model.size && j + 1 < model.size) {
      condition_candidates(team, model, inverse_theta, chosen, j, search);
    }
  }
}

}  // namespace brink::emulator
