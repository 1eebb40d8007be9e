#pragma once

#include "brink/solver.hpp"
#include "solver/domain/wall_view.hpp"
#include "solver/layout.hpp"
#include "solver/physics/radial_cells.hpp"
#include "solver/physics/sources.hpp"
#include "solver/scheme/clock.hpp"
#include "solver/scheme/disturbances.hpp"

namespace brink::solver {

/// Everything that a step reads and writes, as pointers into one device's memory.
struct System {
  Layout layout;
  double gamma = 0;
  Scheme scheme;
  SourceTerms sources;
  const Ring* rings = nullptr;  ///< along the block's last axis; null on a Cartesian grid
  WallView walls;

  /// A step reads one of these and ends in the other, so a failed step leaves the last state whole.
  double* even_state = nullptr;
  double* odd_state = nullptr;
  double* first_stage = nullptr;
  double* second_stage = nullptr;
  Disturbances disturbances;
  Clock* clock = nullptr;

  [[nodiscard]] BRINK_PORTABLE double* state(Index step) const {
    return step % 2 == 0 ? even_state : odd_state;
  }
  /// Whether the present attempt at a step gives smooth faces the linear scheme.
  [[nodiscard]] BRINK_PORTABLE bool spares_smooth_faces() const {
    return scheme.hybrid && clock->attempt == 0;
  }
};

}  // namespace brink::solver
