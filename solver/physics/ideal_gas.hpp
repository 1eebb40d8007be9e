// An equations type holds the number type, the variables, the equation of state and the waves. Kernels take
// one, and know nothing else of the gas.
#pragma once

#include <type_traits>

#include "brink/solver/problem.hpp"
#include "solver/physics/medium.hpp"
#include "solver/physics/roe_average.hpp"

namespace brink::solver {

/// The Euler equations of a gas with a constant γ.
template <int Dim, class Number = double>
class IdealGas {
 public:
  using Real = Number;
  static constexpr int dimensions = Dim;
  static constexpr int carried = 0;
  static constexpr int variables = Dim + 2;
  /// The slots. Momentum takes one for each axis, and in a face's frame the first is the normal one.
  static constexpr int mass = 0;
  static constexpr int momentum = 1;
  static constexpr int energy = Dim + 1;

  using State = Conserved<Dim, Real>;
  using Primitives = Primitive<Dim, Real>;
  using Frame = FaceFrame<Dim, variables>;
  using Average = RoeAverage<Dim, Real>;
  using Wave = WaveKind<Dim, Real>;

  BRINK_PORTABLE explicit IdealGas(const Gas& gas)
      : gamma_(static_cast<Real>(gas.gamma)), gamma_less_one_(static_cast<Real>(gas.gamma - 1)) {}

  /// Sets the density and the velocity, and returns the internal energy per volume. Its products are unfused,
  /// so that no axis is special and every kernel finds the same bits.
  template <class Variables>
  BRINK_PORTABLE static Real split_energy(const Variables& q, Primitives& w) {
    w.rho = q[mass];
    const Real volume = reciprocal(q[mass]);
    std::array<Real, Dim> twice_kinetic;
    unrolled<Dim>([&]<int D>() {
      w.velocity[D] = unfused_product(q[momentum + D], volume);
      twice_kinetic[D] = unfused_product(q[momentum + D], w.velocity[D]);
    });
    return q[energy] - Real(0.5) * sum_over_axes<Dim>(twice_kinetic);
  }
  /// The inverse.
  template <class Variables>
  BRINK_PORTABLE static void join_energy(const Primitives& w, Real heat, Variables& q) {
    q[mass] = w.rho;
    // The sum turns −0 into 0, as a step would, so that skipping the cell changes no bit.
    unrolled<Dim>([&]<int D>() { q[momentum + D] = unfused_product(w.rho, w.velocity[D]) + Real(0); });
    q[energy] = heat + unfused_product(Real(0.5) * w.rho, w.speed_squared());
  }

  [[nodiscard]] BRINK_PORTABLE Primitives primitive(const State& q) const {
    Primitives w;
    w.p = unfused_product(gamma_less_one_, split_energy(q, w));
    return w;
  }

  [[nodiscard]] BRINK_PORTABLE State conserved(const Primitives& w) const {
    State q;
    join_energy(w, w.p / gamma_less_one_, q);
    return q;
  }

  [[nodiscard]] BRINK_PORTABLE Real sound_speed(const Primitives& w) const { return w.sound_speed(gamma_); }
  /// Of a state whose pressure is known.
  [[nodiscard]] BRINK_PORTABLE Real sound_speed(const State& q, Real p) const {
    return sound_speed({q[mass], {}, p});
  }
  [[nodiscard]] BRINK_PORTABLE Real mach(const Primitives& w) const { return w.mach(gamma_); }
  /// The internal energy per volume, for each unit of pressure.
  [[nodiscard]] BRINK_PORTABLE Real heat_per_pressure() const { return reciprocal(gamma_less_one_); }
  /// Its gas constant, over that of the problem's own gas.
  [[nodiscard]] BRINK_PORTABLE static Real moles(const Primitives& /*w*/) { return 1; }
  /// A density that is rough wherever any is. `variable(slot)` gives a state's.
  template <class Variable>
  [[nodiscard]] BRINK_PORTABLE static Real gauged_density(const Variable& variable) {
    return variable(mass);
  }

  /// The flux through a face of the variable q in that slot of the face's frame.
  template <class T>
  [[nodiscard]] BRINK_PORTABLE static T flux(int slot, T q, T normal_velocity, T p) {
    if constexpr (std::is_same_v<Real, float>) {
      if (slot == momentum) return multiply_add(q, normal_velocity, p);
      return unfused_product(slot == energy ? q + p : q, normal_velocity);
    } else {
      // The FP64 kernels of the GPU know the slot only at run time, and factors are cheaper than a choice.
      const T borne = multiply_add(T(slot == energy ? 1.0 : 0.0), p, q);
      return multiply_add(borne, normal_velocity, unfused_product(T(slot == momentum ? 1.0 : 0.0), p));
    }
  }

  /// Of all variables, in the face's frame.
  [[nodiscard]] BRINK_PORTABLE static State flux(const State& q, const Primitives& w) {
    State f;
    unrolled<variables>([&]<int V>() { f[V] = flux(V, q[V], w.velocity[0], w.p); });
    return f;
  }

  /// Of two cells with these speeds of sound.
  [[nodiscard]] BRINK_PORTABLE Average average(const State& a, const State& b, Real sound_a,
                                               Real sound_b) const {
    return Average::of(a, b, sound_a, sound_b, gamma_);
  }
  template <class T>
  [[nodiscard]] BRINK_PORTABLE Projection<T> projection(const Average& mean, const Wave& wave) const {
    return mean.template projection<T>(wave, gamma_);
  }
  /// There is a wave for each variable.
  [[nodiscard]] BRINK_PORTABLE State sum_of_waves(const Average& mean, const State& strengths) const {
    return mean.sum_right_eigenvectors(strengths, gamma_);
  }

 private:
  Real gamma_;
  Real gamma_less_one_;
};

// For the ambient air, and what else lies outside the grid's cells.
template <int Dim>
BRINK_PORTABLE Primitive<Dim> to_primitive(const Conserved<Dim>& q, double gamma) {
  return IdealGas<Dim>({.gamma = gamma}).primitive(q);
}

template <int Dim>
BRINK_PORTABLE Conserved<Dim> to_conserved(const Primitive<Dim>& w, double gamma) {
  return IdealGas<Dim>({.gamma = gamma}).conserved(w);
}

}  // namespace brink::solver
