// The waves of the Euler equations, at the Roe average of two states. All vectors are in the frame of the
// face between them.
//
// Terms that a mirror or a swap of axes exchanges are rounded alone and summed in pairs, so that a symmetric
// flow stays symmetric to the bit.
#pragma once

#include <array>
#include <cmath>

#include "solver/physics/euler.hpp"

namespace brink::solver {

/// Σ a_d b_d over the directions within a face.
template <int Dim, class Real>
BRINK_PORTABLE Real within_face(const std::array<Real, Dim>& a, const std::array<Real, Dim>& b) {
  Real sum = unfused_product(a[1], b[1]);
  if constexpr (Dim == 3) sum += unfused_product(a[2], b[2]);
  return sum;
}

template <int Dim, class Real>
BRINK_PORTABLE Real norm_squared(const std::array<Real, Dim>& vector) {
  if constexpr (Dim == 1) {
    return square(vector[0]);
  } else {
    return square(vector[0]) + within_face<Dim>(vector, vector);
  }
}

/// The waves are numbered: sound against the axis, sound along it, entropy, and shear in each other
/// direction. This tells which wave, as constant factors, so that one piece of code without branches serves
/// all. It may also stand for the conserved variable of the same number.
template <int Dim, class Real>
struct WaveKind {
  /// Of the variable that it is measured by, with the mass. Sound and entropy are measured by the energy as
  /// seen from the moving gas.
  int slot = 0;
  bool takes_relative_energy = false;
  Real direction = 0;  ///< of sound
  Real energy_share = 0;
  Real entropy = 0;
  std::array<Real, Dim> shear{};
  Real any_shear = 0;
  Real any_variable = 0;
  Real normal_momentum = 0;
  Real total_energy = 0;

  static WaveKind of_wave(int number) {
    if (number < 2)
      return {.takes_relative_energy = true, .direction = Real(2 * number - 1), .energy_share = 0.5};
    if (number == 2) return {.takes_relative_energy = true, .energy_share = -1, .entropy = 1};
    WaveKind kind{.slot = number - 1, .any_shear = 1};
    kind.shear.at(number - 2) = 1;
    return kind;
  }

  static WaveKind of_variable(int slot) {
    return {.slot = slot,
            .any_variable = 1,
            .normal_momentum = Real(slot == 1 ? 1 : 0),
            .total_energy = Real(slot == Dim + 1 ? 1 : 0)};
  }
};

/// A left eigenvector, factored. A cell holds the wave with the strength s = of_own × own + ρ (of_mass +
/// of_momentum × u), where `own` is the variable that measures it, and its flux is s u + p (push + work × u).
template <class T>
struct Projection {
  T of_own;
  T of_mass;
  T of_momentum;
  T push;
  T work;
};

template <int Dim, class Real>
struct RoeAverage {
  static constexpr int size = Dim + 2;

  std::array<Real, Dim> velocity;
  Real sound_speed;
  Real inverse_sound_speed;

  /// Its members in turn, for the CPU, which keeps an array of each.
  template <int N>
  BRINK_PORTABLE Real& number() {
    if constexpr (N < Dim) return velocity[N];
    return N == Dim ? sound_speed : inverse_sound_speed;
  }

  /// Of two cells with these sound speeds. Magnitudes keep it finite where a stage has overshot to a negative
  /// density, from which the step may yet recover.
  template <class State>
  BRINK_PORTABLE static RoeAverage of(const State& a, const State& b, Real sound_speed_a, Real sound_speed_b,
                                      Real gamma) {
    const Real inverse_root_a = reciprocal_root(std::abs(a[0]));
    const Real inverse_root_b = reciprocal_root(std::abs(b[0]));
    const Real inverse_sum = reciprocal(unfused_sum(inverse_root_a, inverse_root_b));
    const Real share_a = inverse_root_b * inverse_sum;
    const Real share_b = inverse_root_a * inverse_sum;
    const auto mean = [&](Real of_a, Real of_b) {
      return unfused_product(share_a, of_a) + unfused_product(share_b, of_b);
    };

    RoeAverage average;
    std::array<Real, Dim> jump;
    unrolled<Dim>([&]<int D>() {
      const Real of_a = unfused_product(a[1 + D], square(inverse_root_a));
      const Real of_b = unfused_product(b[1 + D], square(inverse_root_b));
      average.velocity[D] = mean(of_a, of_b);
      jump[D] = of_b - of_a;
    });
    // This equals (γ − 1)(H − u²/2), which cancels in a fast, cold flow.
    const Real squared = mean(square(sound_speed_a), square(sound_speed_b)) +
                         Real(0.5) * (gamma - 1) * (share_a * share_b) * norm_squared<Dim>(jump);
    average.inverse_sound_speed = reciprocal_root(squared);
    average.sound_speed = squared * average.inverse_sound_speed;
    return average;
  }

  template <class T>
  [[nodiscard]] BRINK_PORTABLE Projection<T> projection(const WaveKind<Dim, Real>& kind, Real gamma) const {
    const Real per_energy = unfused_product(kind.energy_share, (gamma - 1) * square(inverse_sound_speed));
    const Real per_momentum = unfused_product(kind.direction, Real(0.5) * inverse_sound_speed);
    Real per_mass = multiply_add(-per_momentum, velocity[0], kind.entropy);
    unrolled<Dim - 1>(
        [&]<int D>() { per_mass = multiply_add(-kind.shear[D + 1], velocity[D + 1], per_mass); });
    return {.of_own = T(per_energy + (kind.any_shear + kind.any_variable)),
            .of_mass = T(per_mass),
            .of_momentum = T(per_momentum),
            .push = T(multiply_add(-per_energy, velocity[0], per_momentum + kind.normal_momentum)),
            .work = T(per_energy + kind.total_energy)};
  }

  /// The strength of a wave that is as large as the gas itself, for each unit of density.
  [[nodiscard]] BRINK_PORTABLE Real full_strength(const WaveKind<Dim, Real>& kind) const {
    return multiply_add(kind.any_shear, sound_speed, std::abs(kind.direction) + kind.entropy);
  }

  /// The sum of the right eigenvectors with these strengths.
  template <class Strengths>
  [[nodiscard]] BRINK_PORTABLE Conserved<Dim, Real> sum_right_eigenvectors(const Strengths& strength,
                                                                           Real gamma) const {
    const Real sound = strength[0] + strength[1];
    const Real mass = sound + strength[2];
    std::array<Real, Dim> relative;  // momentum, as seen from the moving gas
    relative[0] = unfused_product(sound_speed, strength[1] - strength[0]);
    unrolled<Dim - 1>([&]<int D>() { relative[D + 1] = strength[3 + D]; });

    Conserved<Dim, Real> sum;
    sum[0] = mass;
    unrolled<Dim>([&]<int D>() { sum[1 + D] = mass * velocity[D] + relative[D]; });
    sum[Dim + 1] = mass * Real(0.5) * norm_squared<Dim>(velocity) + relative[0] * velocity[0] +
                   sound * square(sound_speed) * reciprocal(gamma - 1);
    if constexpr (Dim > 1) sum[Dim + 1] += within_face<Dim>(relative, velocity);
    return sum;
  }
};

}  // namespace brink::solver
