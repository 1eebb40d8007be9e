#pragma once

#include "solver/state/clock.hpp"
#include "solver/state/layout.hpp"

namespace brink::solver {

/// The four copies of a block's state and their clock, in one device's memory.
struct States {
  static constexpr int copies = 4;

  Layout layout;
  /// A step reads one of these and ends in the other, so a failed step leaves the last state whole.
  Numbers even;
  Numbers odd;
  Numbers first_stage;
  Numbers second_stage;
  Clock* clock = nullptr;

  [[nodiscard]] BRINK_PORTABLE Numbers after(Index step) const { return step % 2 == 0 ? even : odd; }
  [[nodiscard]] BRINK_PORTABLE Numbers present() const { return after(clock->step); }
  /// What a stage but the last makes.
  [[nodiscard]] BRINK_PORTABLE Numbers made_by(int stage) const {
    return stage == 1 ? second_stage : first_stage;
  }
  /// Where a stage of the present step evaluates its rate.
  [[nodiscard]] BRINK_PORTABLE Numbers input_of(int stage) const {
    return stage == 0 ? present() : made_by(stage - 1);
  }
};

}  // namespace brink::solver
