#pragma once

#include <cmath>

#include "solver/scheme/face_flux.hpp"
#include "solver/scheme/hybrid.hpp"
#include "solver/scheme/positivity.hpp"
#include "solver/scheme/runge_kutta.hpp"
#include "solver/walls/wall_face.hpp"

namespace brink::solver {

/// A loop body that finds the flux through each listed face, along its normal. It computes in FP64 in every
/// placement. Under gravity, two more arrays follow the fluxes: by how much the pressure at the face would
/// exceed that of the cell below it, and of the cell above, if the gas were at rest.
template <int Dim, int R>
struct SolveWallFaces {
  using Waves = WaveFlux<Dim, R, weno::Fp64>;
  using Cells = Line<Dim, double, int>;

  System system;
  int stage;
  WaveKinds<Dim> kinds;
  const WallFace* faces;
  const Falls* falls;  ///< null without gravity

  BRINK_VECTORISED BRINK_PORTABLE void operator()(Index n, Index /*column*/) const {
    const WallFace& face = faces[n];
    if (!is_stirred(system, face.cell)) return;
    const Stage now = Stage::of(system, stage);
    std::array<double, std::size_t{2} * R * Cells::arrays> values;
    const Cells line{.first = values.data(), .step = 1, .array_stride = 2 * R};
    unrolled<2 * R>([&]<int J>() { set(line, J, entry<J>(face, now.input)); });
    if (falls != nullptr) settle_under_gravity(n, now.input, line);
    unrolled<2>([&]<int J>() {
      line.sound_speed(R - 1 + J) =
          Primitive<Dim>{line.at(0, R - 1 + J), {}, line.p(R - 1 + J)}.sound_speed(system.gamma);
    });

    const bool is_hybrid = system.spares_smooth_faces();
    bool is_rough = !is_hybrid;
    unrolled<fives_in_a_stencil<R>>([&]<int N>() { is_rough = is_rough || are_rough(line, N); });
    Conserved<Dim> flux;
    if (face.is_shortcut) {
      // Its cells lie farther apart than those of other faces, which damp both already. Damping their
      // difference again would take a tenth off a front that runs along the wall, so only a strong shock
      // does.
      flux = two_cell_flux(line, pressure_jump(line));
    } else {
      flux = is_rough ? weno_flux(line, face.axis) : smooth_flux(line, face.axis);
    }
    const bool is_left_behind = face.is_sealed && face.is_oblique && line.velocity(R - 1) < 0;
    if (face.is_confined || is_left_behind) calm(line, flux);
    if (is_rough && system.scheme.positivity &&
        (!is_hybrid || is_doubtful<Dim>(flux, line, R - 1, system.gamma)))
      flux = FluxLimiter<Dim>(system, face.axis)
                 .limited(flux, entry<R - 1>(face, now.start), entry<R>(face, now.start));
    unrolled<Dim + 2>([&]<int V>() { system.walls.flux(V, n + 1) = face.is_sealed && V != 1 ? 0 : flux[V]; });
  }

  template <int J>
  [[nodiscard]] BRINK_PORTABLE Conserved<Dim> entry(const WallFace& face, const double* state) const {
    Conserved<Dim> q =
        FaceFrame<Dim>{face.axis}.load(state + face.origin + face.entries[J], system.layout.size);
    unrolled<2>([&]<int M>() {
      if ((face.is_mirrored[M] >> J & 1) != 0) mirror_in<Dim>(face.mirrors[M], q);
    });
    if (face.is_oblique) turn_about<Dim>(face.hinge, q);
    return q;
  }

  BRINK_PORTABLE void set(const Cells& line, int cell, const Conserved<Dim>& q) const {
    line.template set<0>(cell, q, to_primitive<Dim>(q, system.gamma));
  }

  /// Moves each entry to its place in line, as if the gas were in hydrostatic balance.
  BRINK_PORTABLE void settle_under_gravity(Index n, const double* state, const Cells& line) const {
    const Falls& own = falls[n];
    const double alpha = stratification(state + faces[n].origin, own.upright);
    const std::array before{line.p(R - 1), line.p(R)};
    unrolled<2 * R>([&]<int J>() {
      if (own.of_entries[J] != 0) set(line, J, fallen(line.conserved(J), own.of_entries[J], alpha));
    });
    // To fourth order, these are what the reconstruction gives.
    const double near = faces[n].is_shortcut ? 3 : 5;
    const double bend = (line.at(0, R - 2) - line.at(0, R - 1) + (line.at(0, R + 1) - line.at(0, R))) / 4;
    const auto weight = [&](int cell, int other) {
      return own.of_step * (near * line.at(0, cell) + (6 - near) * line.at(0, other) - bend) / 12;
    };
    system.walls.flux(Dim + 2, n + 1) = line.p(R - 1) - before[0] + weight(R - 1, R);
    system.walls.flux(Dim + 3, n + 1) = line.p(R) - before[1] - weight(R, R - 1);
  }

  [[nodiscard]] BRINK_PORTABLE Conserved<Dim> fallen(const Conserved<Dim>& q, double fall,
                                                     double alpha) const {
    Primitive<Dim> w = to_primitive<Dim>(q, system.gamma);
    const double weight = smaller(larger(w.rho * fall / w.p, -0.5), 0.5);
    const double slack = (1 - alpha) * weight;
    const double growth = slack == 0 ? weight : weight * std::log1p(slack) / slack;
    w.p *= std::exp(growth);
    w.rho *= std::exp(alpha * growth);
    return to_conserved<Dim>(w, system.gamma);
  }

  /// The α in ρ ∝ p^α along gravity: 1 in an isothermal gas, and 1/γ in an isentropic one.
  [[nodiscard]] BRINK_PORTABLE double stratification(const double* state,
                                                     const std::array<int, 2>& upright) const {
    const Primitive<Dim> own = to_primitive<Dim>(system.layout.load<Dim>(state, upright[0]), system.gamma);
    const Primitive<Dim> other = to_primitive<Dim>(system.layout.load<Dim>(state, upright[1]), system.gamma);
    const double rise = std::log(other.p / own.p);
    return rise == 0 ? 1 : smaller(larger(std::log(other.rho / own.rho) / rise, 0.0), 2.0);
  }

  /// Relative to the pressure, and beyond the slope that gravity or a smooth wave gives it.
  [[nodiscard]] BRINK_PORTABLE static double pressure_jump(const Cells& line) {
    const double slope = 0.5 * (line.p(R - 1) - line.p(R - 2) + (line.p(R + 1) - line.p(R)));
    return std::abs(line.p(R) - line.p(R - 1) - slope) / (line.p(R) + line.p(R - 1));
  }

  /// In a nook, or at a wall that the gas is leaving, a violent flow could drive itself on its mirror images.
  /// So the flux falls to first order, which always damps, as the two cells come to differ by a good part of
  /// their values.
  BRINK_PORTABLE static void calm(const Cells& line, Conserved<Dim>& flux) {
    double slip = 0;
    unrolled<Dim>([&]<int D>() {
      slip += square(line.at(1 + D, R) / line.at(0, R) - line.at(1 + D, R - 1) / line.at(0, R - 1));
    });
    const double slower_sound = smaller(line.sound_speed(R - 1), line.sound_speed(R));
    const double share = smaller(9 * square(pressure_jump(line)) + 4 * slip / square(slower_sound), 1.0);
    const Conserved<Dim> damped = two_cell_flux(line, 1);
    unrolled<Dim + 2>([&]<int V>() { flux[V] += share * (damped[V] - flux[V]); });
  }

  /// The mean of the two cells' fluxes, with a share of Rusanov's damping.
  [[nodiscard]] BRINK_PORTABLE static Conserved<Dim> two_cell_flux(const Cells& line, double damping) {
    const double speed = damping * SplittingSpeed::fastest(line, R - 1);
    Conserved<Dim> flux;
    unrolled<Dim + 2>([&]<int V>() {
      flux[V] = 0.5 * (line.flux(V, R - 1) + line.flux(V, R) - speed * (line.at(V, R) - line.at(V, R - 1)));
    });
    return flux;
  }

  [[nodiscard]] BRINK_PORTABLE Conserved<Dim> smooth_flux(const Cells& line, int axis) const {
    const double speed = splitting_speed(system, axis).of_all_waves(line, R - 1);
    Conserved<Dim> flux;
    unrolled<Dim + 2>([&]<int V>() {
      flux[V] = linear_flux<R>(line, V, speed, [&](int cell) { return line.flux(V, cell); });
    });
    return flux;
  }

  [[nodiscard]] BRINK_PORTABLE Conserved<Dim> weno_flux(const Cells& line, int axis) const {
    const auto waves = wave_flux<Waves>(system, axis);
    const RoeAverage<Dim> average = waves.average(line);
    const auto energies = Waves::relative_energies(line, average);
    Strengths<Dim> strengths{};
    for (const WaveKind<Dim>& kind : kinds) {
      auto own = energies;
      // Constant indices keep the line in a GPU thread's registers.
      unrolled<Dim + 2>([&]<int V>() {
        if (!kind.takes_relative_energy && kind.slot == V)
          unrolled<2 * R>([&]<int J>() { own[J] = line.at(V, J); });
      });
      weno::shift_in(strengths, waves.strength(line, own, average, kind));
    }
    return waves.flux(line, average, strengths);
  }
};

}  // namespace brink::solver
