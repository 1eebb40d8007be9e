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
template <int Dim>
BRINK_PORTABLE double within_face(const std::array<double, Dim>& a, const std::array<double, Dim>& b) {
  double sum = unfused_product(a[1], b[1]);
  if constexpr (Dim == 3) sum += unfused_product(a[2], b[2]);
  return sum;
}

template <int Dim>
BRINK_PORTABLE double norm_squared(const std::array<double, Dim>& vector) {
  if constexpr (Dim == 1) {
    return square(vector[0]);
  } else {
    return square(vector[0]) + within_face<Dim>(vector, vector);
  }
}

/// The waves are numbered: sound against the axis, sound along it, entropy, and shear in each other
/// direction.
template <int Dim>
using Strengths = std::array<double, Dim + 2>;

/// Which wave, as factors of 0 or ±1, so that one piece of code without branches serves all. It may also
/// stand for the conserved variable of the same number.
template <int Dim>
struct WaveKind {
  double direction = 0;  ///< of sound
  double entropy = 0;
  double any_shear = 0;
  double any_variable = 0;
  std::array<double, Dim> shear{};
  Conserved<Dim> variable{};

  BRINK_PORTABLE WaveKind(int number, bool is_variable) : any_variable(is_variable ? 1 : 0) {
    const int wave = is_variable ? -1 : number;
    const auto one_if = [](bool holds) { return holds ? 1.0 : 0.0; };
    direction = wave == 0 ? -1 : one_if(wave == 1);
    entropy = one_if(wave == 2);
    any_shear = one_if(wave > 2);
    unrolled<Dim - 1>([&]<int D>() { shear[D + 1] = one_if(wave == 3 + D); });
    unrolled<Dim + 2>([&]<int V>() { variable[V] = one_if(is_variable && number == V); });
  }
};

template <int Dim>
struct RoeAverage {
  std::array<double, Dim> velocity;
  double sound_speed;
  double inverse_sound_speed;

  /// Magnitudes keep it finite where a stage has overshot to a negative density or pressure, from which the
  /// step may yet recover.
  BRINK_PORTABLE static RoeAverage of(const Conserved<Dim>& lower, const Conserved<Dim>& upper,
                                      double gamma) {
    const Primitive<Dim> a = to_primitive<Dim>(lower, gamma);
    const Primitive<Dim> b = to_primitive<Dim>(upper, gamma);
    const double root_a = std::sqrt(std::abs(a.rho));
    const double root_b = std::sqrt(std::abs(b.rho));
    const double inverse_sum = reciprocal(root_a + root_b);
    const double share_a = root_a * inverse_sum;
    const double share_b = root_b * inverse_sum;
    const auto mean = [&](double of_a, double of_b) {
      return unfused_product(share_a, of_a) + unfused_product(share_b, of_b);
    };

    RoeAverage average;
    std::array<double, Dim> jump;
    unrolled<Dim>([&]<int D>() {
      average.velocity[D] = mean(a.velocity[D], b.velocity[D]);
      jump[D] = b.velocity[D] - a.velocity[D];
    });
    // This equals (γ − 1)(H − u²/2), which cancels in a fast, cold flow.
    const double squared =
        gamma * mean(std::abs(a.p * reciprocal(a.rho)), std::abs(b.p * reciprocal(b.rho))) +
        0.5 * (gamma - 1) * (share_a * share_b) * norm_squared<Dim>(jump);
    average.sound_speed = std::sqrt(squared);
    average.inverse_sound_speed = reciprocal(average.sound_speed);
    return average;
  }

  /// The left eigenvector that measures a wave's strength.
  [[nodiscard]] BRINK_PORTABLE Conserved<Dim> left_eigenvector(const WaveKind<Dim>& kind,
                                                               double gamma) const {
    const double per_energy =
        (0.5 * square(kind.direction) - kind.entropy) * (gamma - 1) * square(inverse_sound_speed);
    const double per_momentum = 0.5 * kind.direction * inverse_sound_speed;
    Conserved<Dim> left;
    left[0] = (kind.entropy + kind.variable[0]) + per_energy * 0.5 * norm_squared<Dim>(velocity) -
              per_momentum * velocity[0];
    if constexpr (Dim > 1) left[0] -= within_face<Dim>(kind.shear, velocity);
    unrolled<Dim>([&]<int D>() {
      left[1 + D] = unfused_sum(D == 0 ? per_momentum : kind.shear[D], kind.variable[1 + D]) -
                    unfused_product(per_energy, velocity[D]);
    });
    left[Dim + 1] = unfused_sum(per_energy, kind.variable[Dim + 1]);
    return left;
  }

  /// The strength of a wave that is as large as the gas itself, for each unit of density.
  [[nodiscard]] BRINK_PORTABLE double full_strength(const WaveKind<Dim>& kind) const {
    return multiply_add(kind.any_shear, sound_speed, 1 - kind.any_shear - kind.any_variable);
  }

  /// The sum of the right eigenvectors with these strengths.
  [[nodiscard]] BRINK_PORTABLE Conserved<Dim> sum_right_eigenvectors(const Strengths<Dim>& strength,
                                                                     double gamma) const {
    const double sound = strength[0] + strength[1];
    const double mass = sound + strength[2];
    std::array<double, Dim> relative;  // momentum, as seen from the moving gas
    relative[0] = unfused_product(sound_speed, strength[1] - strength[0]);
    unrolled<Dim - 1>([&]<int D>() { relative[D + 1] = strength[3 + D]; });

    Conserved<Dim> sum;
    sum[0] = mass;
    unrolled<Dim>([&]<int D>() { sum[1 + D] = mass * velocity[D] + relative[D]; });
    sum[Dim + 1] = mass * 0.5 * norm_squared<Dim>(velocity) + relative[0] * velocity[0] +
                   sound * square(sound_speed) * reciprocal(gamma - 1);
    if constexpr (Dim > 1) sum[Dim + 1] += within_face<Dim>(relative, velocity);
    return sum;
  }
};

}  // namespace brink::solver
