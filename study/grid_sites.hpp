#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "brink/field.hpp"

namespace brink::study {

/// The cells of a grid at which members have values.
struct GridSites {
  Grid grid;
  std::shared_ptr<const std::vector<Index>> cells;  ///< ascending; null for all

  /// Of all cells, if the list is empty.
  static GridSites of(const Grid& grid, std::vector<Index> cells);

  [[nodiscard]] Index count() const { return cells ? std::ssize(*cells) : grid.size(); }
  [[nodiscard]] Index cell_of(Index site) const { return cells ? (*cells)[site] : site; }
  /// The first site that is not before this cell.
  [[nodiscard]] Index site_from(Index cell) const;
  [[nodiscard]] Table centres() const;

  /// Those of a coarser grid that interpolated() needs.
  [[nodiscard]] GridSites beneath(const Grid& coarse) const;
  /// Linearly, from such sites. It is NaN where they have no gas near.
  [[nodiscard]] std::vector<double> interpolated(const GridSites& coarse,
                                                 std::span<const double> values) const;
};

/// Each site's neighbours. Among the sites of a surface, they may lie a step higher or lower.
class SiteLinks {
 public:
  explicit SiteLinks(const GridSites& sites);

  /// The largest value within so many steps along each axis in turn, but not beyond a NaN, which stays.
  [[nodiscard]] std::vector<double> largest_near(std::vector<double> values, int steps) const;
  /// Gives each NaN the nearest value that a path through gas reaches, or else `otherwise`. Solid sites
  /// become NaN.
  void fill_gaps(std::vector<double>& values, const std::vector<bool>& is_solid, double otherwise) const;

 private:
  /// For each axis, the sites before and after each site; or itself, where there is none.
  std::vector<std::vector<std::array<std::uint32_t, 2>>> beside_;
};

}  // namespace brink::study
