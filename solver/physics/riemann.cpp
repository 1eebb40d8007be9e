// The exact solution of a Riemann problem: a shock or a fan runs into each state, with a contact between
// them.
#include <algorithm>
#include <cmath>

#include "brink/solver/accuracy.hpp"
#include "platform/device/portable.hpp"
#include "platform/require.hpp"

namespace brink {
namespace {

/// One state and the wave that runs into it, in the direction −1 or 1.
class Side {
 public:
  Side(const GasState& state, int axis, double direction, double gamma)
      : state_(state),
        axis_(axis),
        direction_(direction),
        gamma_(gamma),
        sound_speed_(std::sqrt(gamma * state.p / state.rho)) {}

  /// The velocity behind the wave, if the pressure there is p.
  [[nodiscard]] double velocity_behind(double p) const {
    const double change = p > state_.p ? (p - state_.p) / mass_flux(p)
                                       : 2 * (sound_speed_behind_fan(p) - sound_speed_) / (gamma_ - 1);
    return state_.velocity[axis_] + direction_ * change;
  }

  /// The state at position / time = `ray`, on this side of the contact.
  [[nodiscard]] GasState at(double ray, double star_p) const {
    const double outward = direction_ * (ray - state_.velocity[axis_]);
    GasState state = state_;
    if (star_p > state_.p) {
      if (outward >= mass_flux(star_p) / state_.rho) return state;
      const double g = (gamma_ - 1) / (gamma_ + 1);
      state.rho *= (star_p + g * state_.p) / (g * star_p + state_.p);
      state.velocity[axis_] = velocity_behind(star_p);
      state.p = star_p;
      return state;
    }
    if (outward >= sound_speed_) return state;
    const double in_fan = (2 * sound_speed_ + (gamma_ - 1) * outward) / (gamma_ + 1);
    const double sound_speed = std::max(in_fan, sound_speed_behind_fan(star_p));
    state.rho *= std::pow(sound_speed / sound_speed_, 2 / (gamma_ - 1));
    state.velocity[axis_] += direction_ * 2 * (sound_speed - sound_speed_) / (gamma_ - 1);
    state.p = state.rho * square(sound_speed) / gamma_;
    if (sound_speed == 0) state.velocity[axis_] = ray;  // in a vacuum, the limit of the fans beside it
    return state;
  }

 private:
  /// Through a shock with p behind it.
  [[nodiscard]] double mass_flux(double p) const {
    return std::sqrt(0.5 * state_.rho * ((gamma_ + 1) * p + (gamma_ - 1) * state_.p));
  }
  [[nodiscard]] double sound_speed_behind_fan(double p) const {
    return sound_speed_ * std::pow(p / state_.p, (gamma_ - 1) / (2 * gamma_));
  }

  GasState state_;
  int axis_;
  double direction_;
  double gamma_;
  double sound_speed_;
};

class Solution {
 public:
  Solution(const RiemannProblem& riemann, double gamma)
      : riemann_(riemann),
        left_(riemann.left, riemann.axis, -1, gamma),
        right_(riemann.right, riemann.axis, 1, gamma),
        star_p_(star_pressure()),
        contact_(0.5 * (left_.velocity_behind(star_p_) + right_.velocity_behind(star_p_))) {}

  [[nodiscard]] GasState at(const Point& point, double time) const {
    const double offset = point[riemann_.axis] - riemann_.at;
    if (time <= 0) return offset < 0 ? riemann_.left : riemann_.right;
    return (offset / time < contact_ ? left_ : right_).at(offset / time, star_p_);
  }

 private:
  /// Where the two sides' velocities agree, or 0 if they part even then. Bisection cannot fail, over any
  /// number of decades.
  [[nodiscard]] double star_pressure() const {
    const auto parting = [&](double p) { return right_.velocity_behind(p) >= left_.velocity_behind(p); };
    if (parting(0)) return 0;
    double lower = 0;
    double upper = riemann_.left.p;
    while (!parting(upper) && std::isfinite(upper)) upper *= 2;
    while (true) {
      const double middle = lower + (upper - lower) / 2;
      if (middle <= lower || middle >= upper) return upper;
      (parting(middle) ? upper : lower) = middle;
    }
  }

  RiemannProblem riemann_;
  Side left_;
  Side right_;
  double star_p_;
  double contact_;
};

}  // namespace

StateFunction exact_solution(const RiemannProblem& riemann, const Gas& gas) {
  require(is_positive(gas.gamma - 1), "gamma must exceed 1");
  require(riemann.axis >= 0 && riemann.axis < 3, "a Riemann problem's axis is 0, 1 or 2");
  for (const GasState& state : {riemann.left, riemann.right}) {
    require(is_positive(state.rho) && is_positive(state.p) && all_finite(state.velocity),
            "a Riemann problem's states need a positive rho and p, and a finite velocity");
  }
  const auto sampler = [solution = Solution(riemann, gas.gamma)](auto pick) -> FieldFunction {
    return [=](Field& field, double time) {
      for (Index n = 0; n < field.block.size(); ++n)
        field.values[n] = pick(solution.at(field.centre(n), time));
    };
  };
  StateFunction exact;
  exact.rho = sampler([](const GasState& state) { return state.rho; });
  exact.p = sampler([](const GasState& state) { return state.p; });
  for (int axis = 0; axis < 3; ++axis) {
    exact.velocity[axis] = sampler([axis](const GasState& state) { return state.velocity[axis]; });
  }
  return exact;
}

}  // namespace brink
