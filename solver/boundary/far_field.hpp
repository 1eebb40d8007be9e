// The gas beyond an open side or one of given pressure. Each solves the Riemann problem at the side roughly,
// with the wave that leaves taken from inside. Velocities are in the side's frame: the first component points
// outwards.
#pragma once

#include <cmath>

#include "solver/physics/ideal_gas.hpp"
#include "solver/state/layout.hpp"

namespace brink::solver {

using SideGas = Primitive<3>;

/// After a wave has run into the gas and brought it to that pressure, or to the speed of sound if that comes
/// first. `direction` is 1 for the gas inside, which a lower pressure draws outwards, and −1 for that
/// outside.
BRINK_PORTABLE SideGas brought_to(SideGas gas, double p, double direction, double gamma) {
  const double c = gas.sound_speed(gamma);
  const double rise = p * reciprocal(gas.p) - 1;
  if (std::abs(rise) < 0.02 && std::abs(gas.velocity[0]) < 0.9 * c) {  // the usual case, to second order
    const double squeeze = rise * reciprocal(gamma);
    gas.velocity[0] -= direction * c * squeeze * (1 - 0.25 * (gamma + 1) * squeeze);
    return {gas.rho * (1 + squeeze * (1 - 0.5 * (gamma - 1) * squeeze)), gas.velocity, p};
  }
  const double sonic = (2 + (gamma - 1) * direction * gas.velocity[0] / c) / (gamma + 1);
  const double ratio =
      larger(std::pow(p / gas.p, (gamma - 1) / (2 * gamma)), sonic);  // of the speeds of sound
  const double rho_ratio = std::pow(ratio, 2 / (gamma - 1));
  gas.velocity[0] += direction * 2 * c * (1 - ratio) / (gamma - 1);
  gas.rho *= rho_ratio;
  gas.p *= rho_ratio * square(ratio);
  return gas;
}

BRINK_PORTABLE bool leaves_supersonically(const SideGas& inside, double gamma) {
  return inside.velocity[0] >= inside.sound_speed(gamma);
}

/// No more may come in than goes out. Otherwise a flow that spreads from a gap near the side would pass for a
/// curved front, and draw itself out ever faster.
BRINK_PORTABLE double passive(double incoming, const SideGas& inside, const SideGas& ambient, double gamma) {
  const double outgoing =
      std::abs(inside.p - ambient.p +
               ambient.rho * ambient.sound_speed(gamma) * (inside.velocity[0] - ambient.velocity[0]));
  return smaller(larger(incoming, -outgoing), outgoing);
}

/// `incoming` is the pressure of the wave that comes in. The ambient gas yields as it would to a shock of the
/// pressure inside, so such a shock leaves without a trace.
BRINK_PORTABLE SideGas beyond_open_side(const SideGas& inside, SideGas ambient, double incoming,
                                        double gamma) {
  if (leaves_supersonically(inside, gamma)) return inside;
  if (ambient.velocity[0] <= -ambient.sound_speed(gamma)) return ambient;
  const double inner = inside.rho * inside.sound_speed(gamma);
  const double outer = square_root(ambient.rho * 0.5 * ((gamma + 1) * inside.p + (gamma - 1) * ambient.p));
  const double closing = inside.velocity[0] - ambient.velocity[0];
  const double rise = inner * (ambient.p + incoming - inside.p + outer * closing) * reciprocal(inner + outer);
  const double p = larger(inside.p + rise, 0.1 * smaller(inside.p, ambient.p));
  const SideGas leaving = brought_to(inside, p, 1, gamma);
  if (leaving.velocity[0] >= 0) return leaving;
  SideGas entering = brought_to(ambient, p, -1, gamma);
  entering.velocity[0] = larger(leaving.velocity[0], -entering.sound_speed(gamma));
  // Gas that sound carries in and out is the same gas, and an oblique wave moves it along the side too.
  const double per_speed = 4 * reciprocal(ambient.sound_speed(gamma));
  const double fresh =
      smaller(1.0, per_speed * std::abs(ambient.velocity[0]) + square(per_speed * entering.velocity[0]));
  unrolled<2>([&]<int D>() {
    entering.velocity[D + 1] = fresh * ambient.velocity[D + 1] + (1 - fresh) * inside.velocity[D + 1];
  });
  return entering;
}

/// The pressure by which the outgoing sound wave grows from one cell to the next. Without it, the last cell
/// would see a leaving blast a tenth too weak.
BRINK_PORTABLE double outgoing_slope(const SideGas& before, const SideGas& last, double ambient_slope,
                                     double gamma) {
  const double impedance = last.rho * last.sound_speed(gamma);
  const double slope =
      0.5 * (last.p - before.p - ambient_slope + impedance * (last.velocity[0] - before.velocity[0]));
  return smaller(larger(slope, -0.05 * last.p), 0.05 * last.p);
}

BRINK_PORTABLE SideGas with_outgoing_sound(SideGas gas, double p, double gamma) {
  const double squeeze = p * reciprocal(gamma * gas.p);
  gas.velocity[0] += squeeze * gas.sound_speed(gamma);
  return {gas.rho * (1 + squeeze), gas.velocity, gas.p + p};
}

/// Reads and writes cells in the frame of a side.
template <class Eq>
struct SideFrame {
  /// A cell's variables, with the normal momentum first and along the axis.
  using Values = std::array<double, Eq::variables>;

  const Eq& equations;
  int side;
  double gamma;

  template <class T>
  [[nodiscard]] BRINK_PORTABLE Values read(const T* cell, Index stride) const {
    const auto q = typename Eq::Frame{side / 2}.load(cell, stride);
    Values values;
    unrolled<Eq::variables>([&]<int V>() { values[V] = q[V]; });
    return values;
  }
  BRINK_PORTABLE void write(Eq::Real* cell, Index stride, const Values& values) const {
    typename Eq::Frame{side / 2}.store(cell, stride, stored(values));
  }

  [[nodiscard]] BRINK_PORTABLE SideGas gas_of(const Values& values) const {
    Conserved<3> q{values[Eq::mass], 0, 0, 0, values[Eq::energy]};
    unrolled<Eq::dimensions>([&]<int D>() { q[1 + D] = values[Eq::momentum + D]; });
    q[1] *= outward(side);
    SideGas gas = to_primitive<3>(q, gamma);
    if constexpr (Eq::carried > 0) gas.p = equations.primitive(stored(values)).p;
    return gas;
  }
  [[nodiscard]] BRINK_PORTABLE double gamma_of(const Values& values) const {
    if constexpr (Eq::carried > 0) return equations.primitive(stored(values)).gamma;
    return gamma;
  }
  /// It is made of what the other cell is.
  [[nodiscard]] BRINK_PORTABLE Values values_of(SideGas gas, const Values& other) const {
    gas.velocity[0] *= outward(side);
    Values values;
    if constexpr (Eq::carried > 0) {
      auto w = equations.primitive(stored(other));
      w.rho = static_cast<Eq::Real>(gas.rho);
      unrolled<Eq::dimensions>([&]<int D>() { w.velocity[D] = static_cast<Eq::Real>(gas.velocity[D]); });
      w.p = static_cast<Eq::Real>(gas.p);
      const auto q = equations.conserved(w);
      unrolled<Eq::variables>([&]<int V>() { values[V] = q[V]; });
    } else {
      const Conserved<3> q = to_conserved<3>(gas, gamma);
      unrolled<1 + Eq::dimensions>([&]<int V>() { values[V] = q[V]; });
      values[Eq::energy] = q[4];
    }
    return values;
  }

  [[nodiscard]] BRINK_PORTABLE static Eq::State stored(const Values& values) {
    typename Eq::State q;
    unrolled<Eq::variables>([&]<int V>() { q[V] = static_cast<Eq::Real>(values[V]); });
    return q;
  }
};

/// The next of three evenly spaced states. It is exact if they are equal, or fall off exponentially.
BRINK_PORTABLE SideGas extrapolated(const SideGas& far, const SideGas& middle, const SideGas& near) {
  const auto next = [](double a, double b, double c) { return a * (c / b) * square(c / b); };
  SideGas gas{.rho = next(far.rho, middle.rho, near.rho), .velocity = {}, .p = next(far.p, middle.p, near.p)};
  unrolled<3>(
      [&]<int D>() { gas.velocity[D] = far.velocity[D] + 3 * (near.velocity[D] - middle.velocity[D]); });
  return gas;
}

/// A state that differs from the ambient gas `there` as `gas` does from that `here`.
BRINK_PORTABLE SideGas carried(SideGas gas, const SideGas& here, const SideGas& there) {
  gas.rho *= there.rho / here.rho;
  gas.p *= there.p / here.p;
  unrolled<3>([&]<int D>() { gas.velocity[D] += there.velocity[D] - here.velocity[D]; });
  return gas;
}

}  // namespace brink::solver
