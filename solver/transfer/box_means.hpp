// Means of a grid's cells over a box that need not follow them, weighted by volume so that totals are kept.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "brink/solver/problem.hpp"

namespace brink::solver {

/// The part of an interval that lies in one cell.
struct Overlap {
  Index position;
  double size;    ///< as a share of the interval's volume
  double offset;  ///< of its centroid from the cell's, in cells
};

/// An axis that the grid lacks has one, which is whole.
std::vector<Overlap> overlaps_along(const Grid& grid, Geometry geometry, int axis, double lower,
                                    double upper);

/// At that many cells from a cell's centroid, if it varies linearly with no new extreme. It has no slope
/// towards a solid or a side.
double value_within(const Grid& grid, std::span<const double> values, const Index3& cell,
                    const Point& offset);

template <class State>
struct BoxMean {
  State state{};          ///< of the gas in the box
  double share = 0;       ///< of the box that lies within the grid; 0 if it holds no gas
  bool is_solid = false;  ///< whether all that it holds is
  bool has_solid = false;
};

/// Of state_in(cell, offset), which is an array whose first value is NaN in a solid. Only the grid's axes
/// count.
template <class State, class StateIn>
BoxMean<State> mean_over(const Grid& grid, Geometry geometry, const Point& lower, const Point& upper,
                         const StateIn& state_in) {
  const auto overlaps = [&](int axis) {
    return overlaps_along(grid, geometry, axis, lower[axis], upper[axis]);
  };
  const std::array along{overlaps(0), overlaps(1), overlaps(2)};
  BoxMean<State> mean;
  double gas = 0;
  for (const Overlap& z : along[2]) {
    for (const Overlap& y : along[1]) {
      for (const Overlap& x : along[0]) {
        const State state =
            state_in(Index3{x.position, y.position, z.position}, Point{x.offset, y.offset, z.offset});
        const double size = x.size * y.size * z.size;
        mean.share += size;
        const bool is_solid = std::isnan(state[0]);
        mean.has_solid = mean.has_solid || is_solid;
        if (is_solid) continue;
        gas += size;
        for (std::size_t v = 0; v < state.size(); ++v) mean.state[v] += size * state[v];
      }
    }
  }
  if (gas == 0) return {.is_solid = mean.share > 0, .has_solid = mean.has_solid};
  for (double& value : mean.state) value /= gas;
  return mean;
}

}  // namespace brink::solver
