#pragma once

#include "solver/clock.hpp"
#include "solver/layout.hpp"

namespace brink::solver {

/// Everything that a step reads and writes, as pointers into one device's memory.
struct System {
  Layout layout;
  double gamma = 0;
  bool positivity = false;

  /// A step reads one of these and ends in the other, so a failed step leaves the last state whole.
  double* even_state = nullptr;
  double* odd_state = nullptr;
  double* stage_state = nullptr;
  double* rate_sum = nullptr;
  Peaks peaks;
  Clock* clock = nullptr;

  [[nodiscard]] BRINK_PORTABLE double* state(Index step) const {
    return step % 2 == 0 ? even_state : odd_state;
  }
};

}  // namespace brink::solver
