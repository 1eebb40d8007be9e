// What a passing blast does at one place, gathered step by step from the overpressure there.
#pragma once

#include <array>

#include "brink/solver.hpp"
#include "platform/device/portable.hpp"

namespace brink::solver {

/// The fields that hold a Load's members, in their order.
inline constexpr std::array load_parts{
    Quantity::peak_overpressure,  Quantity::time_of_peak, Quantity::running_impulse, Quantity::impulse,
    Quantity::front_overpressure, Quantity::arrival,      Quantity::positive_until};
inline constexpr int load_part_count = load_parts.size();

constexpr bool needs_part(Quantity wanted, Quantity part) {
  using enum Quantity;
  const auto is_timing = [](Quantity one) {
    return one == front_overpressure || one == arrival || one == positive_until;
  };
  if (wanted == duration || is_timing(wanted)) return part == running_impulse || is_timing(part);
  return part == wanted || (wanted == time_of_peak && part == peak_overpressure) ||
         (wanted == impulse && part == running_impulse);
}

struct Load {
  double peak = 0;
  double time_of_peak = 0;
  double running_impulse = 0;
  double impulse = 0;
  double front = 0;  ///< the overpressure behind the front that has arrived; 0 until one has
  double arrival = 0;
  double positive_until = 0;

  struct Sample {
    double time;
    double overpressure;
  };

  /// Adding a sample to itself a second time changes nothing. `ambient_p` sets the weakest front that counts.
  BRINK_PORTABLE void add(const Sample& before, const Sample& now, double ambient_p) {
    const double dt = now.time - before.time;
    if (now.overpressure > peak) {
      peak = now.overpressure;
      time_of_peak = now.time;
    }
    running_impulse += unfused_product(0.5 * dt, before.overpressure + now.overpressure);
    impulse = larger(impulse, running_impulse);

    // A captured shock is smeared, so it arrives when a sharp one of the same height and impulse would have.
    const bool is_rising = front > 0 && before.overpressure == front && now.overpressure > front;
    if (is_rising || now.overpressure > larger(10 * front, 1e-6 * ambient_p)) {
      front = now.overpressure;
      arrival = larger(0.0, now.time - larger(0.0, running_impulse) / front);
      positive_until = now.time;
    } else if (front > 0 && positive_until == before.time && before.overpressure > 0) {
      positive_until = now.overpressure > 0 ? now.time
                                            : before.time + dt * before.overpressure /
                                                                (before.overpressure - now.overpressure);
    }
  }

  using Parts = std::array<double, load_part_count>;
  BRINK_PORTABLE static Load of(const Parts& parts) {
    return {parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], parts[6]};
  }
  [[nodiscard]] BRINK_PORTABLE Parts parts() const {
    return {peak, time_of_peak, running_impulse, impulse, front, arrival, positive_until};
  }
};

}  // namespace brink::solver
