#pragma once

#include "solver/layout.hpp"
#include "solver/physics/sources.hpp"
#include "solver/scheme/clock.hpp"

namespace brink::solver {

/// Everything that a step reads and writes, as pointers into one device's memory.
struct System {
  Layout layout;
  double gamma = 0;
  bool positivity = false;
  SourceTerms sources;

  /// A step reads one of these and ends in the other, so a failed step leaves the last state whole.
  double* even_state = nullptr;
  double* odd_state = nullptr;
  double* stage_state = nullptr;
  double* rate_sum = nullptr;
  Accumulators accumulators;
  Clock* clock = nullptr;

  [[nodiscard]] BRINK_PORTABLE double* state(Index step) const {
    return step % 2 == 0 ? even_state : odd_state;
  }
};

}  // namespace brink::solver
