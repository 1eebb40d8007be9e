// Loop bodies that find the fluxes near walls, before each stage. They compute in FP64 in every placement.
#pragma once

#include <cmath>

#include "solver/scheme/face_flux.hpp"
#include "solver/scheme/hybrid.hpp"
#include "solver/scheme/positivity.hpp"
#include "solver/scheme/runge_kutta.hpp"
#include "solver/walls/wall_stencils.hpp"

namespace brink::solver {

/// Whether the gas near a cell may differ from what it was in the first step. If not, what was found then
/// holds.
BRINK_PORTABLE bool is_stirred(const System& system, const std::array<int, 3>& cell, Index reach) {
  const Disturbances& disturbances = system.disturbances;
  if (!disturbances.are_tracked() || system.clock->step == system.clock->probing_step) return true;
  const Block own{.offset = {cell[0], cell[1], cell[2]}};
  return disturbances.marks_in(disturbances.around(own, 0)) > 0 ||
         disturbances.marks_in(disturbances.around(own, reach)) > 0;
}

template <int Dim, class Vector>
BRINK_PORTABLE double dot(const std::array<double, Dim>& a, const Vector& b) {
  double sum = 0;
  unrolled<Dim>([&]<int D>() { sum += a[D] * b[D]; });
  return sum;
}

template <int Dim>
struct MakeGhosts {
  System system;
  int stage;
  const Ghost* ghosts;
  double* states;  ///< an array for each variable
  Index count;

  BRINK_VECTORISED BRINK_PORTABLE void operator()(Index n, Index /*column*/) const {
    const Ghost& ghost = ghosts[n];
    if (!system.clock->running || !is_stirred(system, ghost.cell, system.layout.halo + 1)) return;
    const double* const state = Stage::of(system, stage).input + ghost.place;
    const double alpha = stratification(state, ghost);
    const auto donor = [&](int k) {
      return fallen(system.layout.load<Dim>(state, ghost.donors[k]), ghost.falls[k], alpha);
    };
    const Conserved<Dim> first = donor(0);
    Conserved<Dim> image = first;  // summed as differences, so that a uniform gas comes out exactly
    for (int k = 1; k < Ghost::most_donors && ghost.weights[k] != 0; ++k) {
      const Conserved<Dim> q = donor(k);
      unrolled<Dim + 2>([&]<int V>() { image[V] += ghost.weights[k] * (q[V] - first[V]); });
    }
    const Conserved<Dim> q = mirrored(ghost, image);
    unrolled<Dim + 2>([&]<int V>() { states[V * count + n] = q[V]; });
  }

  BRINK_PORTABLE static double bounded(double share) { return smaller(larger(share, -0.5), 0.5); }

  /// The gas at the ghost's height, if it is in hydrostatic balance.
  [[nodiscard]] BRINK_PORTABLE Conserved<Dim> fallen(const Conserved<Dim>& q, double fall,
                                                     double alpha) const {
    if (fall == 0) return q;
    Primitive<Dim> w = to_primitive<Dim>(q, system.gamma);
    const double weight = bounded(w.rho * fall / w.p);
    const double slack = (1 - alpha) * weight;
    const double growth = slack == 0 ? weight : weight * std::log1p(slack) / slack;
    w.p *= std::exp(growth);
    w.rho *= std::exp(alpha * growth);
    return to_conserved<Dim>(w, system.gamma);
  }

  /// The α in ρ ∝ p^α along gravity: 1 in an isothermal gas, and 1/γ in an isentropic one.
  [[nodiscard]] BRINK_PORTABLE double stratification(const double* state, const Ghost& ghost) const {
    if (!system.sources.exist) return 1;
    const auto gas_at = [&](int place) {
      return to_primitive<Dim>(system.layout.load<Dim>(state, place), system.gamma);
    };
    const Primitive<Dim> own = gas_at(ghost.donors[0]);
    const Primitive<Dim> other = gas_at(ghost.partner);
    const double rise = std::log(other.p / own.p);
    return rise == 0 ? 1 : smaller(larger(std::log(other.rho / own.rho) / rise, 0.0), 2.0);
  }

  /// Along a curved wall, the gas turns without vorticity, and keeps its entropy and total enthalpy (Dadone
  /// and Grossman, 2004).
  [[nodiscard]] BRINK_PORTABLE Conserved<Dim> mirrored(const Ghost& ghost,
                                                       const Conserved<Dim>& image) const {
    const Primitive<Dim> w = to_primitive<Dim>(image, system.gamma);
    const double inward = dot<Dim>(w.velocity, ghost.normal);
    std::array<double, Dim> turn;
    unrolled<Dim>([&]<int D>() { turn[D] = dot<Dim>(w.velocity, ghost.bend[D]); });
    const double cooling = (system.gamma - 1) / system.gamma * w.rho / w.p *
                           (dot<Dim>(w.velocity, turn) + 0.5 * dot<Dim>(turn, turn));
    const double turn_share = cooling == bounded(cooling) ? 1 : bounded(cooling) / cooling;
    const double rho_ratio = cooling == 0 ? 1 : std::pow(1 - bounded(cooling), 1 / (system.gamma - 1));
    const double p_ratio = rho_ratio * (1 - bounded(cooling));

    Primitive<Dim> beyond{.rho = w.rho * rho_ratio, .velocity = {}, .p = 0};
    Conserved<Dim> q{beyond.rho};
    unrolled<Dim>([&]<int D>() {
      beyond.velocity[D] =
          w.velocity[D] + turn_share * turn[D] - (1.0 + ghost.reflection) * inward * ghost.normal[D];
      q[1 + D] = beyond.rho * beyond.velocity[D];
    });
    q[Dim + 1] = (image[Dim + 1] - 0.5 * w.rho * w.speed_squared()) * p_ratio +
                 0.5 * beyond.rho * beyond.speed_squared();
    return q;
  }
};

template <int Dim, int R>
struct SolveWallFaces {
  using Waves = WaveFlux<Dim, R, weno::Fp64>;
  using Cells = Line<Dim, double, int>;

  System system;
  int stage;
  WaveKinds<Dim> kinds;
  const WallFace* faces;
  const double* ghost_states;
  Index ghost_count;

  BRINK_VECTORISED BRINK_PORTABLE void operator()(Index n, Index /*column*/) const {
    const WallFace& face = faces[n];
    if (!system.clock->running || !is_stirred(system, face.gas_cell, R + 1)) return;
    const Stage now = Stage::of(system, stage);
    std::array<double, std::size_t{2} * R * Cells::arrays> values;
    const Cells line{.first = values.data(), .step = 1, .array_stride = 2 * R};
    gather(face, now.input, line);

    const bool is_hybrid = system.spares_smooth_faces();
    bool is_rough = !is_hybrid;
    unrolled<fives_in_a_stencil<R>>([&]<int N>() { is_rough = is_rough || are_rough(line, N); });
    Conserved<Dim> flux = is_rough ? weno_flux(line, face.axis) : smooth_flux(line, face.axis);
    unrolled<Dim + 2>([&]<int V>() { flux[V] = face.is_sealed && V != 1 ? 0 : flux[V]; });
    if (is_rough && face.solid_side != 0 && !face.is_sealed) stop_leak(face, line, flux);
    if (is_rough && system.scheme.positivity &&
        (!is_hybrid || is_doubtful<Dim>(flux, line, R - 1, system.gamma)))
      flux = limited(face, now.start, flux);
    unrolled<Dim + 2>([&]<int V>() { system.walls.flux(V, n + 1) = flux[V]; });
  }

  BRINK_PORTABLE void gather(const WallFace& face, const double* state, const Cells& line) const {
    const FaceFrame<Dim> frame{face.axis};
    const Index stride = along(system.layout.stride, face.axis);
    unrolled<2 * R>([&]<int J>() {
      const int entry = face.entries[J];
      const bool is_ghost = entry >= WallFace::first_ghost;
      Conserved<Dim> q = frame.load(
          is_ghost ? ghost_states + (entry - WallFace::first_ghost) : state + face.lower + entry * stride,
          is_ghost ? ghost_count : system.layout.size);
      if ((face.reversed >> J & 1) != 0) q[1] = -q[1];
      const Primitive<Dim> w = to_primitive<Dim>(q, system.gamma);
      line.template set<0>(J, q, w);
      if (J == R - 1 || J == R) line.sound_speed(J) = w.sound_speed(system.gamma);
    });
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

  /// A ghost is a poor mirror of a shock that is a cell or two wide, and would let some of its gas into the
  /// wall. So as the pressure's kinks grow, the face passes only the gas that slides along the wall.
  BRINK_PORTABLE static void stop_leak(const WallFace& face, const Cells& line, Conserved<Dim>& flux) {
    const auto kink_at = [&](int cell) {
      const double ends = line.p(cell - 1) + line.p(cell + 1);
      return std::abs(ends - 2 * line.p(cell)) / (ends + 2 * line.p(cell));
    };
    const double kink =
        face.solid_side > 0 ? larger(kink_at(R - 2), kink_at(R - 1)) : larger(kink_at(R), kink_at(R + 1));
    const double share = smaller(larger(25 * (kink - 0.02), 0.0), 1.0);
    const Conserved<Dim> q = face.solid_side > 0 ? line.conserved(R - 1) : line.conserved(R);
    const double p = face.solid_side > 0 ? line.p(R - 1) : line.p(R);
    const double sliding = 0.5 * (q[1] + reflected(q, face.normal)[1]);
    const double volume = share * (sliding - flux[0]) / q[0];
    const double energy = share * (sliding / q[0] * (q[Dim + 1] + p) - flux[Dim + 1]);
    unrolled<Dim + 1>([&]<int V>() { flux[V] += volume * q[V]; });
    flux[Dim + 1] += energy;
  }

  /// At a wall, the first-order flux is that between the gas and its own reflection.
  [[nodiscard]] BRINK_PORTABLE Conserved<Dim> limited(const WallFace& face, const double* start,
                                                      const Conserved<Dim>& flux) const {
    const FaceFrame<Dim> frame{face.axis};
    const Index stride = along(system.layout.stride, face.axis);
    Conserved<Dim> lower = frame.load(start + face.lower, system.layout.size);
    Conserved<Dim> upper = frame.load(start + face.lower + stride, system.layout.size);
    if (face.solid_side < 0) lower = reflected(upper, face.normal);
    if (face.solid_side > 0) upper = reflected(lower, face.normal);
    return FluxLimiter<Dim>(system, face.axis).limited(flux, lower, upper);
  }

  BRINK_PORTABLE static Conserved<Dim> reflected(Conserved<Dim> q, const ShortPoint& normal) {
    double inward = 0;
    double length_squared = 0;
    unrolled<Dim>([&]<int D>() {
      inward += q[1 + D] * normal[D];
      length_squared += square<double>(normal[D]);
    });
    unrolled<Dim>([&]<int D>() { q[1 + D] -= 2 * inward / length_squared * normal[D]; });
    return q;
  }
};

}  // namespace brink::solver
