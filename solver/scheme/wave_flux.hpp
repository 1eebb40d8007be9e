// WENO for a whole face at once: the cells around it are projected onto each wave of the Roe average there,
// split at a speed of that face and wave, reconstructed, and projected back. Component variables take the
// same path, as waves whose eigenvectors are the unit vectors.
#pragma once

#include <array>

#include "brink/solver.hpp"
#include "reconstruction/placements.hpp"
#include "solver/physics/roe_average.hpp"
#include "solver/scheme/splitting.hpp"

namespace brink::solver {

template <int Dim>
using WaveKinds = std::array<WaveKind<Dim>, Dim + 2>;

template <int Dim>
WaveKinds<Dim> wave_kinds(Variables variables) {
  WaveKinds<Dim> kinds;
  for (int n = 0; n < Dim + 2; ++n)
    kinds[n] =
        variables == Variables::characteristic ? WaveKind<Dim>::of_wave(n) : WaveKind<Dim>::of_variable(n);
  return kinds;
}

/// Its functions take a line that starts at the first of the face's 2R cells.
template <int Dim, int R, class Placement>
struct WaveFlux {
  using Value = Placement::Value;
  using Stencil = std::array<Value, std::size_t{2} * R>;
  static constexpr int width = R;
  static constexpr bool is_by_variable = false;
  static constexpr int lower = R - 1;

  double gamma;
  double of_waves;  ///< 1 with characteristic variables, and otherwise 0
  SplittingSpeed speed;

  template <class Cells>
  [[nodiscard]] BRINK_PORTABLE RoeAverage<Dim> average(const Cells& line) const {
    return RoeAverage<Dim>::of(line.conserved(lower), line.conserved(R),
                               static_cast<double>(line.sound_speed(lower)),
                               static_cast<double>(line.sound_speed(R)), gamma);
  }

  /// Of each cell, as seen from a frame that moves with the average.
  template <class Cells>
  [[nodiscard]] BRINK_PORTABLE static Stencil relative_energies(const Cells& line,
                                                                const RoeAverage<Dim>& mean) {
    const Value kinetic(0.5 * norm_squared<Dim>(mean.velocity));
    Stencil energies;
    unrolled<2 * R>([&]<int J>() {
      const auto term = [&](int axis) {
        return unfused_product(Value(-mean.velocity[axis]), line.at(1 + axis, J));
      };
      Value sum = multiply_add(kinetic, line.at(0, J), line.at(Dim + 1, J));
      if constexpr (Dim == 2) sum = unfused_sum(sum, term(1));
      if constexpr (Dim == 3) sum = unfused_sum(sum, unfused_sum(term(1), term(2)));
      energies[J] = multiply_add(Value(-mean.velocity[0]), line.at(1, J), sum);
    });
    return energies;
  }

  /// Of the wave by which the flux exceeds the mean of the two cells' own. `own` is what the wave is measured
  /// by.
  template <class Cells>
  [[nodiscard]] BRINK_PORTABLE double strength(const Cells& line, const Stencil& own,
                                               const RoeAverage<Dim>& mean, const WaveKind<Dim>& kind) const {
    const auto left = mean.template projection<Value>(kind, gamma);
    const double fastest = speed.of_all_waves(line, lower);
    const double own_speed = speed.of_wave(line, lower, kind.direction, drift(mean, kind));
    const double a =
        multiply_add(kind.any_variable, fastest, unfused_product(1 - kind.any_variable, own_speed));

    Stencil q;
    Stencil forward;
    Stencil backward;  // from upwind too
    unrolled<2 * R>([&]<int J>() {
      const Value u = copy_of(line.velocity(J));
      q[J] = multiply_add(left.of_own, own[J],
                          unfused_product(line.at(0, J), multiply_add(left.of_momentum, u, left.of_mass)));
      const Value of_pressure = unfused_product(line.p(J), multiply_add(left.work, u, left.push));
      const SplitFlux<Value> parts = split(multiply_add(q[J], u, of_pressure), q[J], a);
      forward[J] = parts.forward;
      backward[2 * R - 1 - J] = parts.backward;
    });
    // A shear wave's own value is near zero, so the split mass flux gives every wave its size.
    const auto increment = [&](const Stencil& values, int upwind, double signed_speed) {
      const Value mass_flux =
          unfused_product(line.at(0, upwind), line.velocity(upwind) + Value(signed_speed));
      const Value size = unfused_product(Value(mean.full_strength(kind)), mass_flux);
      return weno::increment<R, Placement>(values.data(), 1,
                                           multiply_add(Value(kind.any_variable), values[lower], size));
    };
    const Value sum = unfused_sum(increment(forward, lower, fastest), increment(backward, R, -fastest));
    return 0.5 * static_cast<double>(multiply_add(Value(a), q[lower] - q[R], sum));
  }

  /// The mean of the two cells' fluxes is never projected, so a uniform flow stays uniform to the bit.
  template <class Cells>
  [[nodiscard]] BRINK_PORTABLE Conserved<Dim> flux(const Cells& line, const RoeAverage<Dim>& mean,
                                                   const Strengths<Dim>& strengths) const {
    Conserved<Dim> sum = mean.sum_right_eigenvectors(strengths, gamma);
    unrolled<Dim + 2>([&]<int V>() {
      sum[V] = multiply_add(0.5, static_cast<double>(line.flux(V, lower) + line.flux(V, R)),
                            multiply_add(of_waves, sum[V], unfused_product(1 - of_waves, strengths[V])));
    });
    return sum;
  }

  /// The flow along the face, up to the speed of sound. Added to the speed of entropy and shear, it damps the
  /// stripes that would grow behind a shock that follows the grid, and is zero in a gas at rest.
  BRINK_PORTABLE static double drift(const RoeAverage<Dim>& mean, const WaveKind<Dim>& kind) {
    double along = 0;
    unrolled<Dim - 1>([&]<int D>() { along = larger(along, std::abs(mean.velocity[D + 1])); });
    return unfused_product(kind.entropy + kind.any_shear, smaller(along, mean.sound_speed));
  }
};

}  // namespace brink::solver
