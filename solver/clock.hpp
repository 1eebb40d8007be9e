#pragma once

#include <array>
#include <limits>

#include "brink/field.hpp"
#include "platform/portable.hpp"

namespace brink::solver {

inline constexpr Index no_failure = std::numeric_limits<Index>::max();

/// What a step learns from the state that it produces.
struct Survey {
  std::array<double, 3> speed{};    ///< max(|u_d| + c) along each axis
  Index failed_place = no_failure;  ///< the first unphysical cell
};

/// Chooses the time steps. It lives in device memory, so that the GPU takes many steps without the host;
/// steps that were queued past the stop do nothing.
struct Clock {
  double fixed_dt = 0;  ///< 0 leaves the step to `cfl`
  double cfl = 0;
  double speed_factor = 1;
  std::array<double, 3> inverse_spacing{};

  double stop_time = 0;
  Index stop_step = 0;

  double time = 0;
  Index step = 0;
  std::array<double, 3> splitting_speed{};

  bool running = false;
  double dt = 0;
  double next_time = 0;
  Survey survey;

  /// Σ speed / spacing, which times dt is the Courant number.
  [[nodiscard]] BRINK_PORTABLE double crossing_rate() const {
    double rate = 0;
    for (int axis = 0; axis < 3; ++axis) rate += splitting_speed[axis] * inverse_spacing[axis];
    return speed_factor < 1 ? rate / speed_factor : rate;
  }

  /// Takes over the speeds of the surveyed state.
  BRINK_PORTABLE void adopt_survey() {
    for (int axis = 0; axis < 3; ++axis) splitting_speed[axis] = speed_factor * survey.speed[axis];
    survey = {};
  }

  BRINK_PORTABLE void plan_step() {
    const double wanted = fixed_dt > 0 ? fixed_dt : cfl / crossing_rate();
    // Stretching the last step a little leaves no sliver after it.
    next_time = stop_time - time <= 1.001 * wanted ? stop_time : time + wanted;
    dt = next_time - time;  // so that the steps sum to the time, whatever the rounding
    running = dt > 0 && step < stop_step && survey.failed_place == no_failure;
  }

  BRINK_PORTABLE void finish_step() {
    if (running && survey.failed_place == no_failure) {
      time = next_time;
      ++step;
      adopt_survey();
      plan_step();
    } else {
      running = false;
    }
  }
};

}  // namespace brink::solver
