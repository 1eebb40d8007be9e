// The Euler equations of an ideal gas, in any number of dimensions.
#pragma once

#include <array>
#include <cmath>

#include "platform/portable.hpp"
#include "reconstruction/scaling.hpp"

namespace brink::solver {

/// Mass, momentum along each axis and total energy, per volume.
template <int Dim>
using Conserved = std::array<double, Dim + 2>;

template <int Dim>
struct Primitive {
  double rho;
  std::array<double, Dim> velocity;
  double p;

  [[nodiscard]] BRINK_PORTABLE double speed_squared() const {
    double sum = 0;
    unrolled<Dim>([&]<int D>() { sum += square(velocity[D]); });
    return sum;
  }
  [[nodiscard]] BRINK_PORTABLE double sound_speed(double gamma) const {
    return std::sqrt(gamma * p * reciprocal(rho));
  }
  [[nodiscard]] BRINK_PORTABLE double mach(double gamma) const {
    return std::sqrt(speed_squared() * rho * reciprocal(gamma * p));
  }
  /// False for NaN too. An infinite velocity makes p NaN or negative, so it needs no test of its own.
  [[nodiscard]] BRINK_PORTABLE bool is_physical() const { return rho > 0 && p > 0 && rho + p < HUGE_VAL; }
};

template <int Dim>
BRINK_PORTABLE Primitive<Dim> to_primitive(const Conserved<Dim>& q, double gamma) {
  Primitive<Dim> w;
  w.rho = q[0];
  const double volume = reciprocal(q[0]);
  double twice_kinetic = 0;
  unrolled<Dim>([&]<int D>() {
    w.velocity[D] = q[1 + D] * volume;
    twice_kinetic += unfused_product(q[1 + D], w.velocity[D]);  // unfused, so that no axis is special
  });
  w.p = (gamma - 1) * (q[Dim + 1] - 0.5 * twice_kinetic);
  return w;
}

template <int Dim>
BRINK_PORTABLE Conserved<Dim> to_conserved(const Primitive<Dim>& w, double gamma) {
  Conserved<Dim> q;
  q[0] = w.rho;
  unrolled<Dim>([&]<int D>() { q[1 + D] = w.rho * w.velocity[D]; });
  q[Dim + 1] = w.p / (gamma - 1) + 0.5 * w.rho * w.speed_squared();
  return q;
}

template <int Dim>
BRINK_PORTABLE Conserved<Dim> flux(const Conserved<Dim>& q, double gamma, int axis) {
  const Primitive<Dim> w = to_primitive<Dim>(q, gamma);
  // Selecting, not indexing, keeps the state in registers.
  double normal_velocity = 0;
  unrolled<Dim>([&]<int D>() { normal_velocity = D == axis ? w.velocity[D] : normal_velocity; });
  Conserved<Dim> f;
  f[0] = q[0] * normal_velocity;
  unrolled<Dim>([&]<int D>() { f[1 + D] = q[1 + D] * normal_velocity + (D == axis ? w.p : 0); });
  f[Dim + 1] = (q[Dim + 1] + w.p) * normal_velocity;
  return f;
}

/// Calls body<Dim>() for a dimension known at run time.
template <class Body>
decltype(auto) with_dimensions(int dimensions, const Body& body) {
  if (dimensions == 1) return body.template operator()<1>();
  if (dimensions == 2) return body.template operator()<2>();
  return body.template operator()<3>();
}

}  // namespace brink::solver
