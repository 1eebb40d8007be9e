// WENO for a whole face at once: the cells around it are projected onto each wave of the Roe average there,
// split at a speed of that face and wave, reconstructed, and projected back. Component variables take the
// same path, as waves whose eigenvectors are the unit vectors.
#pragma once

#include <array>

#include "brink/solver/problem.hpp"
#include "reconstruction/placements.hpp"
#include "reconstruction/sliding_stencil.hpp"
#include "solver/physics/roe_average.hpp"
#include "solver/scheme/face_rules.hpp"

namespace brink::solver {

template <class Eq>
using WaveKinds = std::array<typename Eq::Wave, Eq::variables>;

template <class Eq>
WaveKinds<Eq> wave_kinds(Variables variables) {
  WaveKinds<Eq> kinds;
  for (int n = 0; n < Eq::variables; ++n)
    kinds[n] = variables == Variables::characteristic ? Eq::Wave::of_wave(n) : Eq::Wave::of_variable(n);
  return kinds;
}

/// An index that is known only at run time would move a line out of a GPU thread's registers.
enum class LineIn { memory, registers };

/// Its functions take a line that starts at the first of the face's 2R cells.
template <class Eq, int R, class Placement>
struct WaveFlux {
  using Real = Eq::Real;
  using State = Eq::State;
  using Average = Eq::Average;
  using Wave = Eq::Wave;
  using Value = Placement::Value;
  using Stencil = std::array<Value, std::size_t{2} * R>;
  static constexpr int width = R;
  static constexpr bool is_by_variable = false;
  static constexpr int lower = R - 1;

  Eq equations;
  Real of_waves;  ///< 1 with characteristic variables, and otherwise 0
  SplittingSpeed<Real> speed;

  BRINK_PORTABLE WaveFlux(const Eq& of, const FaceRules& rules, int axis)
      : equations(of),
        of_waves(rules.scheme.variables == Variables::characteristic ? 1 : 0),
        speed(rules.splitting<Real>(axis)) {}

  /// All the steps below, for one face. The CPU takes each step for many faces instead, so that it
  /// vectorises.
  template <LineIn Where, class Cells>
  [[nodiscard]] BRINK_PORTABLE State whole_flux(const Cells& line, const WaveKinds<Eq>& kinds) const {
    const Average mean = average(line);
    Stencil own = relative_energies(line, mean);  // the waves that take them come first
    const auto measure_by = [&](int slot) { unrolled<2 * R>([&]<int J>() { own[J] = line.at(slot, J); }); };
    State strengths{};
    BRINK_ROLLED
    for (int wave = 0; wave < Eq::variables; ++wave) {
      const Wave& kind = kinds[wave];
      if constexpr (Where == LineIn::memory) {
        if (!kind.takes_relative_energy) measure_by(kind.slot);
        asm volatile("" ::: "memory");  // or the whole stencil is held in registers, and spills
      } else if (!kind.takes_relative_energy) {
        unrolled<Eq::variables>([&]<int V>() {
          if (kind.slot == V) measure_by(V);
        });
      }
      weno::shift_in(strengths, strength(line, own, mean, kind));
    }
    return flux(line, mean, strengths);
  }

  template <class Cells>
  [[nodiscard]] BRINK_PORTABLE Average average(const Cells& line) const {
    return equations.average(line.conserved(lower), line.conserved(R),
                             static_cast<Real>(line.sound_speed(lower)),
                             static_cast<Real>(line.sound_speed(R)));
  }

  /// Of each cell, as seen from a frame that moves with the average.
  template <class Cells>
  [[nodiscard]] BRINK_PORTABLE static Stencil relative_energies(const Cells& line, const Average& mean) {
    const Value kinetic(Real(0.5) * norm_squared<Eq::dimensions>(mean.velocity));
    Stencil energies;
    unrolled<2 * R>([&]<int J>() {
      const auto term = [&](int axis) {
        return unfused_product(Value(-mean.velocity[axis]), line.at(Eq::momentum + axis, J));
      };
      Value sum = multiply_add(kinetic, line.rho(J), line.at(Eq::energy, J));
      if constexpr (Eq::carried > 0)
        sum = unfused_sum(sum, mean.latent([&](int slot) { return line.at(slot, J); }));
      if constexpr (Eq::dimensions == 2) sum = unfused_sum(sum, term(1));
      if constexpr (Eq::dimensions == 3) sum = unfused_sum(sum, unfused_sum(term(1), term(2)));
      energies[J] = multiply_add(Value(-mean.velocity[0]), line.at(Eq::momentum, J), sum);
    });
    return energies;
  }

  /// Of the wave by which the flux exceeds the mean of the two cells' own. `own` is what the wave is measured
  /// by.
  template <class Cells>
  [[nodiscard]] BRINK_PORTABLE Real strength(const Cells& line, const Stencil& own, const Average& mean,
                                             const Wave& kind) const {
    const auto left = equations.template projection<Value>(mean, kind);
    const Real fastest = speed.of_all_waves(line, lower);
    const Real own_speed = speed.of_wave(line, lower, kind.direction, drift(mean, kind));
    const Real a =
        multiply_add(kind.any_variable, fastest, unfused_product(1 - kind.any_variable, own_speed));

    Stencil q;
    Stencil forward;
    Stencil backward;  // from upwind too
    unrolled<2 * R>([&]<int J>() {
      const Value u = copy_of(line.velocity(J));
      q[J] = multiply_add(left.of_own, own[J],
                          unfused_product(line.rho(J), multiply_add(left.of_momentum, u, left.of_mass)));
      const Value of_pressure = unfused_product(line.p(J), multiply_add(left.work, u, left.push));
      const SplitFlux<Value> parts = split(multiply_add(q[J], u, of_pressure), q[J], a);
      forward[J] = parts.forward;
      backward[2 * R - 1 - J] = parts.backward;
    });
    // A shear wave's own value is near zero, so the split mass flux gives every wave its size.
    const auto increment = [&](const Stencil& values, int upwind, Real signed_speed) {
      const Value mass_flux = unfused_product(line.rho(upwind), line.velocity(upwind) + Value(signed_speed));
      const Value size = unfused_product(Value(mean.full_strength(kind)), mass_flux);
      return weno::increment<R, Placement>(values.data(), 1,
                                           multiply_add(Value(kind.any_variable), values[lower], size));
    };
    const Value sum = unfused_sum(increment(forward, lower, fastest), increment(backward, R, -fastest));
    Real damping = a;
    if constexpr (Eq::carried > 0) damping = multiply_add(kind.entropy + kind.any_carried, mean.stirring, a);
    return Real(0.5) * static_cast<Real>(multiply_add(Value(damping), q[lower] - q[R], sum));
  }

  /// The mean of the two cells' fluxes is never projected, so a uniform flow stays uniform to the bit.
  template <class Cells>
  [[nodiscard]] BRINK_PORTABLE State flux(const Cells& line, const Average& mean,
                                          const State& strengths) const {
    State sum = equations.sum_of_waves(mean, strengths);
    unrolled<Eq::variables>([&]<int V>() {
      sum[V] = multiply_add(Real(0.5), static_cast<Real>(line.flux(V, lower) + line.flux(V, R)),
                            multiply_add(of_waves, sum[V], unfused_product(1 - of_waves, strengths[V])));
    });
    return sum;
  }

  /// The flow along the face, up to the speed of sound. Added to the speed of entropy and shear, it damps the
  /// stripes that would grow behind a shock that follows the grid, and is zero in a gas at rest.
  BRINK_PORTABLE static Real drift(const Average& mean, const Wave& kind) {
    Real along = 0;
    unrolled<Eq::dimensions - 1>([&]<int D>() { along = larger(along, std::abs(mean.velocity[D + 1])); });
    return unfused_product(kind.entropy + kind.any_shear, smaller(along, mean.sound_speed));
  }
};

/// Wholly in the state's own precision.
template <class Eq, int R>
using NativeWaves =
    WaveFlux<Eq, R, std::conditional_t<std::is_same_v<typename Eq::Real, float>, weno::Fp32, weno::Fp64>>;

}  // namespace brink::solver
