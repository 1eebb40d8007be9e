#pragma once

#include <cmath>

#include "solver/domain/wall_view.hpp"
#include "solver/layout.hpp"

namespace brink::solver {

/// A loop body that copies between a box of an array with a halo, and a plain list of that box's values.
struct CopyBox {
  Layout layout;
  Block box;
  double* list;
  double* array;
  bool into_array;

  BRINK_PORTABLE void operator()(Index x, Index row) const {
    double& listed = list[x + row * box.cells[0]];
    double& stored = array[layout.place(box.offset) + x + layout.row(row % box.cells[1], row / box.cells[1])];
    (into_array ? stored : listed) = into_array ? listed : stored;
  }
};

/// A loop body that puts NaN into a state's solid cells. A row is a place, and a column is a variable.
struct BlankSolids {
  WallView walls;
  Index size;
  double* state;

  BRINK_PORTABLE void operator()(Index place, Index variable) const {
    if (walls.is_solid(place)) state[variable * size + place] = NAN;
  }
};

}  // namespace brink::solver
