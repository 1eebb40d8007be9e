#pragma once

#include <cmath>

#include "solver/state/layout.hpp"
#include "solver/state/wall_view.hpp"

namespace brink::solver {

/// A loop body that copies between a box of an array with a halo, and a plain list of that box's values.
struct CopyBox {
  Layout layout;
  Block box;
  double* list;
  Numbers array;
  bool into_array;

  BRINK_PORTABLE void operator()(Index x, Index row) const {
    double& listed = list[x + row * box.cells[0]];
    const Index place = layout.place(box.offset) + x + layout.row(row % box.cells[1], row / box.cells[1]);
    if (into_array) {
      array.set(place, listed);
    } else {
      listed = array[place];
    }
  }
};

/// A loop body that puts NaN into a state's solid cells. A row is a place, and a column is a variable.
struct BlankSolids {
  WallView walls;
  Index size;
  Numbers state;

  BRINK_PORTABLE void operator()(Index place, Index variable) const {
    if (walls.is_solid(place)) state.set(variable * size + place, NAN);
  }
};

}  // namespace brink::solver
