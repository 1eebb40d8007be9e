// The Euler equations of an ideal gas, in any number of dimensions.
#pragma once

#include <array>
#include <cmath>

#include "platform/device/portable.hpp"
#include "reconstruction/scaling.hpp"

namespace brink::solver {

/// Mass, momentum along each axis and total energy, per volume.
template <int Dim>
using Conserved = std::array<double, Dim + 2>;

/// A sum that rounds alike whatever the order of its terms, so that no axis is special. Shocks and shear
/// layers would amplify the difference until a symmetric flow looked lopsided.
template <int Dim>
BRINK_PORTABLE double sum_over_axes(const std::array<double, Dim>& terms) {
  if constexpr (Dim == 3) {
    const auto [a, b, c] = terms;  // of which the median comes last
    const bool c_is_median = (a < c) != (b < c);
    const bool a_is_median = (a < b) != (a < c);
    const double other = a_is_median ? b : a;
    const double rest = a_is_median ? a : b;
    return (other + (c_is_median ? rest : c)) + (c_is_median ? c : rest);
  } else {
    return Dim == 2 ? terms[0] + terms[Dim - 1] : terms[0];
  }
}

template <int Dim>
struct Primitive {
  double rho;
  std::array<double, Dim> velocity;
  double p;

  [[nodiscard]] BRINK_PORTABLE double speed_squared() const {
    std::array<double, Dim> terms;
    unrolled<Dim>([&]<int D>() { terms[D] = unfused_product(velocity[D], velocity[D]); });
    return sum_over_axes<Dim>(terms);
  }
  /// The magnitude keeps it finite where a stage has overshot to a negative density or pressure.
  [[nodiscard]] BRINK_PORTABLE double sound_speed(double gamma) const {
    return square_root(std::abs(gamma * p * reciprocal(rho)));
  }
  /// Of the fastest wave along each axis.
  [[nodiscard]] BRINK_PORTABLE std::array<double, Dim> wave_speeds(double gamma) const {
    const double of_sound = sound_speed(gamma);
    std::array<double, Dim> speeds;
    unrolled<Dim>([&]<int D>() { speeds[D] = std::abs(velocity[D]) + of_sound; });
    return speeds;
  }
  [[nodiscard]] BRINK_PORTABLE double mach(double gamma) const {
    return std::sqrt(speed_squared() * rho * reciprocal(gamma * p));
  }
  /// False for NaN too. An infinite velocity makes p NaN or negative, so it needs no test of its own.
  [[nodiscard]] BRINK_PORTABLE bool is_physical() const { return smaller(rho, p) > 0 && rho + p < HUGE_VAL; }
  /// False for NaN, which a solid cell holds.
  [[nodiscard]] BRINK_PORTABLE bool has_overshot() const { return smaller(rho, p) <= 0; }
};

/// Its products are unfused, so that no axis is special and every kernel finds the same bits.
template <int Dim>
BRINK_PORTABLE Primitive<Dim> to_primitive(const Conserved<Dim>& q, double gamma) {
  Primitive<Dim> w;
  w.rho = q[0];
  const double volume = reciprocal(q[0]);
  std::array<double, Dim> twice_kinetic;
  unrolled<Dim>([&]<int D>() {
    w.velocity[D] = unfused_product(q[1 + D], volume);
    twice_kinetic[D] = unfused_product(q[1 + D], w.velocity[D]);
  });
  w.p = unfused_product(gamma - 1, q[Dim + 1] - 0.5 * sum_over_axes<Dim>(twice_kinetic));
  return w;
}

template <int Dim>
BRINK_PORTABLE Conserved<Dim> to_conserved(const Primitive<Dim>& w, double gamma) {
  Conserved<Dim> q;
  q[0] = w.rho;
  // The sum turns −0 into 0, as a step would, so that skipping the cell changes no bit.
  unrolled<Dim>([&]<int D>() { q[1 + D] = unfused_product(w.rho, w.velocity[D]) + 0.0; });
  q[Dim + 1] = w.p / (gamma - 1) + unfused_product(0.5 * w.rho, w.speed_squared());
  return q;
}

/// The variables as a face across one axis sees them: mass, normal momentum, the other momenta, energy. One
/// formula then serves every axis, and rounds alike on each.
template <int Dim>
struct FaceFrame {
  int axis;

  /// The usual number of the frame's V-th variable.
  template <int V>
  [[nodiscard]] BRINK_PORTABLE int variable() const {
    if constexpr (V == 0 || V == Dim + 1) return V;
    return V == 1 ? 1 + axis : V - static_cast<int>(V - 2 < axis);
  }
  /// The inverse: where the frame has the variable of that usual number.
  [[nodiscard]] BRINK_PORTABLE int slot(int variable) const {
    return variable == 1 + axis ? 1 : variable + static_cast<int>(variable > 0 && variable <= axis);
  }

  template <class T, class Stride>
  BRINK_PORTABLE std::array<T, Dim + 2> load(const T* first, Stride variable_stride) const {
    std::array<T, Dim + 2> values;
    unrolled<Dim + 2>([&]<int V>() { values[V] = first[variable<V>() * variable_stride]; });
    return values;
  }
  template <class T, class Stride>
  BRINK_PORTABLE void store(T* first, Stride variable_stride, const std::array<T, Dim + 2>& values) const {
    unrolled<Dim + 2>([&]<int V>() { first[variable<V>() * variable_stride] = values[V]; });
  }
};

/// The flux through a face of the variable q in that slot of the face's frame. On the GPU, these factors
/// are cheaper than a choice.
template <int Dim, class T>
BRINK_PORTABLE T flux_of(int slot, T q, T normal_velocity, T p) {
  const T carried = multiply_add(T(slot == Dim + 1 ? 1.0 : 0.0), p, q);
  return multiply_add(carried, normal_velocity, unfused_product(T(slot == 1 ? 1.0 : 0.0), p));
}

/// Of all variables, in the face's frame.
template <int Dim>
BRINK_PORTABLE Conserved<Dim> flux_of(const Conserved<Dim>& q, const Primitive<Dim>& w) {
  Conserved<Dim> f;
  unrolled<Dim + 2>([&]<int V>() { f[V] = flux_of<Dim>(V, q[V], w.velocity[0], w.p); });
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
