// The peak that a grid clips. A captured shock is spread over a few cells, so the pulse behind it has begun
// to fall before the pressure has risen. Its slope, once the smear has passed, is followed back to the front.
#pragma once

#include <array>

#include "brink/solver/problem.hpp"
#include "reconstruction/scaling.hpp"

namespace brink::solver {

/// What cells too coarse for a burst's pulse lose beyond that, as the burst alone shows it.
struct Loss {
  double peak = 1;     ///< a factor on what a crest is found to lack
  double impulse = 0;  ///< for each unit of what it then lacks
  double suction = 1;  ///< a factor
};

/// What should hold the true value.
struct LoadRange {
  double low;
  double high;
};

struct Recovery {
  int order = 5;
  Point spacing{};
  double resolution = 0;  ///< the cells in the length of a burst's pulse; 0 without a burst or a deposit
  bool is_of_force = false;
  double flame_doubt = 0;  ///< by which a flame that is cells thick may have lowered any load
  /// The losses at even steps in time. There are none on a fine grid, or without a burst or a deposit.
  const Loss* losses = nullptr;
  Index loss_count = 0;
  double first_time = 0;
  double time_step = 0;

  /// The slope is measured while a wave crosses the last of this many cells after the crest. Higher orders
  /// overshoot, and take longer to settle.
  [[nodiscard]] BRINK_PORTABLE double watched_cells() const { return order == 5 ? 2.5 : 3.5; }

  /// The time in which a wave crosses a cell. It is taken to run along the flow.
  template <class Real, std::size_t Dim>
  [[nodiscard]] BRINK_PORTABLE double crossing_time(const std::array<Real, Dim>& velocity,
                                                    double sound) const {
    double speed_squared = 0;
    double weighted = 0;
    double widest = 0;
    unrolled<Dim>([&]<int D>() {
      speed_squared += square<double>(velocity[D]);
      weighted += square(velocity[D] * spacing[D]);
      widest = larger(widest, spacing[D]);
    });
    const double width = speed_squared > 1e-280 ? square_root(quotient(weighted, speed_squared)) : widest;
    return quotient(width, square_root(speed_squared) + sound);
  }

  [[nodiscard]] BRINK_PORTABLE Loss loss_at(double time) const {
    if (loss_count == 0) return {};
    const double position =
        smaller(larger(quotient(time - first_time, time_step), 0.0), static_cast<double>(loss_count - 1));
    const auto n = static_cast<Index>(position);
    const Loss& a = losses[n];
    const Loss& b = losses[smaller(n + 1, loss_count - 1)];
    const double share = position - static_cast<double>(n);
    return {.peak = a.peak + share * (b.peak - a.peak),
            .impulse = a.impulse + share * (b.impulse - a.impulse),
            .suction = a.suction + share * (b.suction - a.suction)};
  }

  /// Over how many cells a slope is followed back, after a rise that took so many at its steepest. Higher
  /// orders clip less. A wide rise is smooth, and whole; where every front began as a shock, it must be wider
  /// still. The constants here and below were fitted on other sites than those of docs/validation.md.
  [[nodiscard]] BRINK_PORTABLE double cells_to_the_front(double rise_cells) const {
    const double sharpness = resolution > 0 ? (12 - rise_cells) / 8 : (6.5 - rise_cells) / 2;
    if (!(sharpness > 0)) return 0;
    const double of_higher_order = order == 7 ? 1.7 : 1.1;
    // A front sweeps over a solid, so a force has a blunter crest than a pressure, unless the pulse is
    // unresolved.
    const double of_force = resolution > 0 ? smaller(larger(0.25 + 6 / resolution, 0.45), 1.2) : 0.5;
    return smaller(sharpness, 1.0) * (order == 5 ? 1.8 + 0.15 * rise_cells : of_higher_order) *
           (is_of_force ? of_force : 1);
  }

  /// From the best estimate, and the share of it that the grid's highest value lacks. The range leans
  /// upwards, because a grid merges shocks that follow each other closely, and no history shows that.
  [[nodiscard]] BRINK_PORTABLE LoadRange peak(double best, double lacking) const {
    const double more = (is_of_force ? 0.02 + 0.8 * lacking : 0) + (order == 9 ? 0.04 : 0);
    if (resolution == 0) {
      return spread(best, more + 0.04 + lacking * (0.4 + 2 * lacking),
                    more + 0.09 + lacking * (0.6 + 16 * square(lacking)));
    }
    const double cell = reciprocal(resolution);
    return spread(best, more + 0.03 + 0.35 * lacking + cell * (0.6 + 13 * cell),
                  more + 0.045 + 0.3 * lacking + 5.2 * cell);
  }

  /// `pulse_cells()` gives the length of the pulse at that place.
  template <class PulseCells>
  [[nodiscard]] BRINK_PORTABLE LoadRange impulse(double best, const PulseCells& pulse_cells) const {
    if (resolution == 0) {
      const double doubt = 0.035 + 1.2 / larger(pulse_cells(), 2.0);
      return spread(best, doubt, doubt);
    }
    const double cell = reciprocal(resolution);
    return spread(best, 0.015 + cell * (0.8 + 6 * cell), 0.015 + cell * (1.2 + 9 * cell));
  }

 private:
  [[nodiscard]] BRINK_PORTABLE LoadRange spread(double best, double down, double up) const {
    return {.low = quotient(best, 1 + down + flame_doubt / 2), .high = best * (1 + up + flame_doubt)};
  }
};

}  // namespace brink::solver
