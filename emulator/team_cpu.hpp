#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <vector>

#include "brink/table.hpp"
#include "platform/portable.hpp"

namespace brink::emulator {

/// One CPU thread working on a site. This class also documents what a Team does.
class CpuTeam {
 public:
  template <class Body>
  static void for_each(int count, const Body& body) {
    BRINK_INDEPENDENT
    for (int i = 0; i < count; ++i) body(i);
  }

  template <class Body>
  static void for_each_below_diagonal(int order, const Body& body) {
    for (int i = 1; i < order; ++i) for_each(i, [&](int j) { body(i, j); });
  }

  /// Runs the body on one member.
  template <class Body>
  static void once(const Body& body) {
    body();
  }

  /// Runs the body on the same one member, and tells all its answer.
  template <class Body>
  static bool decide(const Body& body) {
    return body();
  }

  template <class Term>
  static double sum(int count, const Term& term) {
    double total = 0;
    for (int i = 0; i < count; ++i) total += term(i);
    return total;
  }

  /// The first index with the highest score.
  template <class Score>
  static int best(int count, const Score& score) {
    int winner = 0;
    double highest = -HUGE_VAL;
    for (int i = 0; i < count; ++i) {
      if (const double value = score(i); value > highest) {
        highest = value;
        winner = i;
      }
    }
    return winner;
  }

  /// The indices of the `wanted` smallest keys, ascending. The lower index wins a tie.
  void select_smallest(const double* keys, int count, int wanted, int* chosen) {
    order_.resize(count);
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::nth_element(order_, order_.begin() + wanted - 1,
                             [&](int a, int b) { return std::tie(keys[a], a) < std::tie(keys[b], b); });
    std::copy_n(order_.begin(), wanted, chosen);
    std::sort(chosen, chosen + wanted);
  }

  /// result[c] −= Σ_i rows[i][c] × rows[i][pivot], over `depth` rows of `count` entries.
  static void subtract_projections(const double* rows, int depth, int count, int pivot, double* result) {
    for (int i = 0; i < depth; ++i) {
      const double* const row = rows + Index{i} * count;
      const double weight = row[pivot];
      for_each(count, [&](int c) { result[c] -= row[c] * weight; });
    }
  }

  /// matrix[i][j] −= column[i] × row[j]
  static void subtract_outer_product(double* matrix, int stride, const double* column, int height,
                                     const double* row, int width) {
    for (int i = 0; i < height; ++i) {
      double* const target = matrix + Index{i} * stride;
      const double weight = column[i];
      for_each(width, [&](int j) { target[j] -= weight * row[j]; });
    }
  }

 private:
  std::vector<int> order_;
};

}  // namespace brink::emulator
