// Loop bodies that read a field off a state, without its halo. A row is a position along x, and a column is
// one of the layout's rows, counted from the first of a slab.
#pragma once

#include <cmath>

#include "brink/solver/problem.hpp"
#include "solver/diagnostics/pointwise.hpp"
#include "solver/state/layout.hpp"

namespace brink::solver {

/// Where the values of some successive rows of cells go.
struct Slab {
  Layout layout;
  Index first_row;
  double* values;

  [[nodiscard]] BRINK_PORTABLE Index3 cell(Index x, Index row) const {
    return layout.cell_in_row(x, first_row + row);
  }
  BRINK_PORTABLE void store(Index x, Index row, double value) const {
    values[x + row * layout.cells[0]] = value;
  }
};

struct ReadArray {
  Slab slab;
  Numbers array;

  BRINK_PORTABLE void operator()(Index x, Index row) const {
    slab.store(x, row, array[slab.layout.place(slab.cell(x, row))]);
  }
};

/// A quantity that a cell's own state gives.
template <class Eq>
struct ReadPointwise {
  Slab slab;
  Numbers state;
  Pointwise<Eq> pointwise;
  Quantity quantity;

  BRINK_PORTABLE void operator()(Index x, Index row) const {
    const Layout& layout = slab.layout;
    const auto w = pointwise.equations.primitive(layout.load<Eq>(state, layout.place(slab.cell(x, row))));
    slab.store(x, row, pointwise(w, quantity));
  }
};

/// The vorticity or the schlieren. Its differences are of fourth order, but of second near a side that is not
/// periodic, because the halo there does not continue the field, and likewise near a solid.
struct ReadDerivative {
  Slab slab;
  Numbers state;
  Quantity quantity;
  Index3 offset;  ///< of the block
  Index3 grid_cells;
  Point spacing;
  std::array<bool, 3> is_periodic;

  BRINK_PORTABLE void operator()(Index x, Index row) const {
    const Index3 cell = slab.cell(x, row);
    slab.store(x, row, quantity == Quantity::schlieren ? schlieren(cell) : vorticity(cell));
  }

  template <class ValueAt>
  [[nodiscard]] BRINK_PORTABLE double slope(const Index3& cell, int axis, const ValueAt& value_at) const {
    const Index place = slab.layout.place(cell);
    const auto f = [&](Index distance) { return value_at(place + distance * slab.layout.stride[axis]); };
    const auto gas_within = [&](Index cells, Index direction) {
      Index count = 0;
      while (count < 2 && (is_periodic[axis] || count < cells) &&
             !std::isnan(state[place + (count + 1) * direction * slab.layout.stride[axis]]))
        ++count;
      return count;
    };
    const Index position = offset[axis] + along(cell, axis);
    const Index below = gas_within(position, -1);
    const Index above = gas_within(grid_cells[axis] - 1 - position, 1);
    const double h = spacing[axis];
    if (smaller(below, above) == 2) return (8 * (f(1) - f(-1)) - (f(2) - f(-2))) / (12 * h);
    if (smaller(below, above) == 1) return (f(1) - f(-1)) / (2 * h);
    if (below == above) return 0;
    const Index inward = below == 0 ? 1 : -1;
    const double rise = f(inward) - f(0);
    const double bend = below + above >= 2 ? f(2 * inward) - f(inward) - rise : 0;
    return static_cast<double>(inward) * (rise - bend / 2) / h;
  }

  [[nodiscard]] BRINK_PORTABLE double schlieren(const Index3& cell) const {
    double sum = 0;
    for (int axis = 0; axis < slab.layout.dimensions; ++axis) {
      const double own = slope(cell, axis, [&](Index place) { return state[place]; });
      sum += unfused_product(own, own);
    }
    return std::sqrt(sum);
  }

  [[nodiscard]] BRINK_PORTABLE double vorticity(const Index3& cell) const {
    const Layout& layout = slab.layout;
    const auto shear = [&](int axis, int component) {
      return slope(cell, axis,
                   [&](Index place) { return state[(1 + component) * layout.size + place] / state[place]; });
    };
    const auto curl = [&](int first, int second) { return shear(first, second) - shear(second, first); };
    if (layout.dimensions == 1) return 0;
    return layout.dimensions == 2 ? curl(0, 1) : hypot(hypot(curl(0, 1), curl(1, 2)), curl(2, 0));
  }
};

}  // namespace brink::solver
