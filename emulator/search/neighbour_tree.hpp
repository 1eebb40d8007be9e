#pragma once

#include <span>
#include <vector>

#include "brink/table.hpp"

namespace brink::emulator {

/// A k-d tree, seen five splits at a time: each node has 32 children, which suits a warp and vector
/// registers. Level 0 holds the training rows, level 1 boxes around 32 rows, level 2 boxes around 32 of
/// those, and so on.
struct TreeView {
  static constexpr int fan = 32;
  static constexpr int most_levels = 7;

  /// For each group of 32 siblings: the 32 values of each input, or on higher levels their 32 lower bounds
  /// and then their 32 upper bounds.
  const double* groups = nullptr;
  const int* rows = nullptr;         ///< of level 0's entries
  int top = 0;                       ///< the level that has a single group
  Index level_start[most_levels]{};  // NOLINT(modernize-avoid-c-arrays): device code indexes these
  int level_size[most_levels]{};     // NOLINT(modernize-avoid-c-arrays)
};

/// The tree on the host. It finds the exact neighbours under any weights, and fastest under those given here.
class NeighbourTree {
 public:
  NeighbourTree(const Table& inputs, std::span<const double> weights);

  [[nodiscard]] std::span<const double> groups() const { return groups_; }
  [[nodiscard]] std::span<const int> rows() const { return rows_; }
  /// The tree, given a device's copies of those two arrays.
  [[nodiscard]] TreeView view(const double* groups, const int* rows) const;

 private:
  void add_level_of_boxes(Index dimensions);

  std::vector<double> groups_;
  std::vector<int> rows_;
  TreeView shape_;
};

}  // namespace brink::emulator
