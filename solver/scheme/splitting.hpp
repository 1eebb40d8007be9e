// Lax-Friedrichs splitting: f = (f⁺ + f⁻)/2 with f± = f ± a q, so that all waves of f⁺ travel forward.
#pragma once

#include <cmath>

#include "solver/scheme/line.hpp"

namespace brink::solver {

template <class T>
struct SplitFlux {
  T forward;
  T backward;
};

template <class T, class Real>
BRINK_PORTABLE SplitFlux<T> split(T flux, T q, Real speed) {
  return {multiply_add(T(speed), q, flux), multiply_add(T(-speed), q, flux)};
}

/// The speed a at the faces across one axis. A face is named by its line and the cell below it.
template <class Real>
struct SplittingSpeed {
  // One of these is zero.
  Real global;
  Real local_factor;

  /// For a wave that travels at u + direction × c.
  template <class Cells>
  [[nodiscard]] BRINK_PORTABLE Real of_wave(const Cells& line, int lower, Real direction, Real drift) const {
    const auto own = [&](int cell) {
      return std::abs(multiply_add(direction, static_cast<Real>(line.sound_speed(cell)),
                                   static_cast<Real>(line.velocity(cell))));
    };
    return chosen(larger(own(lower), own(lower + 1)) + drift);
  }

  template <class Cells>
  [[nodiscard]] BRINK_PORTABLE Real of_all_waves(const Cells& line, int lower) const {
    return chosen(fastest(line, lower));
  }

  template <class Cells>
  [[nodiscard]] BRINK_PORTABLE static Real fastest(const Cells& line, int lower) {
    const auto own = [&](int cell) {
      return std::abs(static_cast<Real>(line.velocity(cell))) + static_cast<Real>(line.sound_speed(cell));
    };
    return larger(own(lower), own(lower + 1));
  }

  [[nodiscard]] BRINK_PORTABLE Real chosen(Real local) const {
    return multiply_add(local_factor, local, global);
  }
};

}  // namespace brink::solver
