#pragma once

#include <span>
#include <vector>

#include "brink/table.hpp"

namespace brink {

/// Finds a few of some points, on the host. Any number of threads may search at once.
class NearestPoints {
 public:
  struct Found {
    double squared_distance = 0;
    Index row = 0;

    auto operator<=>(const Found&) const = default;
  };

  explicit NearestPoints(const Table& points);

  /// The nearest first, and among equals the lowest row. Fewer if there are no more.
  [[nodiscard]] std::vector<Found> around(std::span<const double> place, Index count) const;

 private:
  [[nodiscard]] double squared_gap(Index box, std::span<const double> place) const;
  void search(Index box, std::span<const double> place, std::size_t count, std::vector<Found>& found) const;

  std::vector<Index> rows_;
  Table points_;  ///< in that order
  Index first_leaf_;
  Table lower_;  ///< of each box; box 1 holds all, and box k holds boxes 2k and 2k + 1
  Table upper_;
};

}  // namespace brink
