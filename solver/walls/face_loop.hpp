#pragma once

#include <cmath>

#include "solver/scheme/hybrid.hpp"
#include "solver/scheme/positivity.hpp"
#include "solver/scheme/wave_flux.hpp"
#include "solver/walls/wall_face.hpp"

namespace brink::solver {

/// A loop body that finds the flux through each listed face, along its normal. It computes in the state's
/// precision, whatever the placement. Under gravity, two more arrays follow the fluxes: by how much the
/// pressure at the face would exceed that of the cell below it, and of the cell above, if the gas were at
/// rest.
template <class Eq, int R>
struct SolveWallFaces {
  using Real = Eq::Real;
  using State = Eq::State;
  using Primitives = Eq::Primitives;
  using Waves = NativeWaves<Eq, R>;

  Eq equations;
  States states;
  FaceRules rules;
  Disturbances disturbances;
  Listed fluxes;
  int stage;
  WaveKinds<Eq> kinds;
  const WallFace* faces;
  const Falls* falls;  ///< null without gravity

  BRINK_PORTABLE void operator()(Index n, Index /*column*/) const {
    if (!is_stirred(states, disturbances, faces[n].cell)) return;
    OwnLine<Eq, R> room;
    const auto line = room.cells();
    State flux;
    const Verdict verdict = begin(n, line, flux);
    if (verdict.needs_waves)
      flux = Waves(equations, rules, faces[n].axis).template whole_flux<LineIn::registers>(line, kinds);
    finish(n, line, flux, verdict.is_rough);
  }

  struct Verdict {
    bool is_rough;
    bool needs_waves;
  };

  /// Fills the line with a face's stencil, and finds its flux unless that needs WENO.
  template <class Cells>
  BRINK_PORTABLE Verdict begin(Index n, const Cells& line, State& flux) const {
    const WallFace& face = faces[n];
    const Real* const input = states.input_of(stage).as<Real>();
    unrolled<2 * R>([&]<int J>() { set(line, J, entry<J>(face, input)); });
    if (falls != nullptr) settle_under_gravity(n, input, line);
    unrolled<2>([&]<int J>() {
      line.sound_speed(R - 1 + J) = equations.sound_speed(line.conserved(R - 1 + J), line.p(R - 1 + J));
    });

    const bool is_rough = !rules.spares_smooth_faces() || is_rough_face<R, Real>(gauged(equations, line));
    if (face.is_shortcut) {
      // Its cells lie farther apart than those of other faces, which damp both already. Damping their
      // difference again would take a tenth off a front that runs along the wall, so only a strong shock
      // does.
      flux = two_cell_flux(line, pressure_jump(line));
    } else if (!is_rough) {
      flux = linear_flux<R>(line, rules.splitting<Real>(face.axis));
    }
    return {is_rough, is_rough && !face.is_shortcut};
  }

  template <class Cells>
  BRINK_PORTABLE void finish(Index n, const Cells& line, State flux, bool is_rough) const {
    const WallFace& face = faces[n];
    const bool is_left_behind = face.is_sealed && face.is_oblique && line.velocity(R - 1) < 0;
    if (face.is_confined || is_left_behind) calm(line, flux);
    if constexpr (Eq::carried > 0) {
      // These faces have little damping, or stencils that fold back, so a share would leave its bounds.
      if (face.is_shortcut || face.is_confined)
        equations.carry_shares(line.conserved(R - 1), line.conserved(R), flux);
    }
    if (is_rough) {
      keep_positive<R>(flux, equations, rules, rules.spares_smooth_faces(), face.axis, line, [&](int above) {
        const Real* const start = states.present().as<Real>();
        return above == 0 ? entry<R - 1>(face, start) : entry<R>(face, start);
      });
    }
    unrolled<Eq::variables>(
        [&]<int V>() { fluxes.at<Real>(V, n) = face.is_sealed && V != Eq::momentum ? 0 : flux[V]; });
  }

  template <int J>
  [[nodiscard]] BRINK_PORTABLE State entry(const WallFace& face, const Real* state) const {
    State q = typename Eq::Frame{face.axis}.load(state + face.origin + face.entries[J], states.layout.size);
    unrolled<2>([&]<int M>() {
      if ((face.is_mirrored[M] >> J & 1) != 0) mirror_in<Eq>(face.mirrors[M], q);
    });
    if (face.is_oblique) turn_about<Eq>(face.hinge, q);
    return q;
  }

  template <class Cells>
  BRINK_PORTABLE void set(const Cells& line, int cell, const State& q) const {
    line.template set<0>(cell, q, equations.primitive(q));
  }

  /// Moves each entry to its place in line, as if the gas were in hydrostatic balance.
  template <class Cells>
  BRINK_PORTABLE void settle_under_gravity(Index n, const Real* state, const Cells& line) const {
    const Falls& own = falls[n];
    const Real alpha = stratification(state + faces[n].origin, own.upright);
    const std::array before{line.p(R - 1), line.p(R)};
    unrolled<2 * R>([&]<int J>() {
      if (own.of_entries[J] != 0) set(line, J, fallen(line.conserved(J), own.of_entries[J], alpha));
    });
    // To fourth order, these are what the reconstruction gives.
    const Real near = faces[n].is_shortcut ? 3 : 5;
    const Real bend = (line.rho(R - 2) - line.rho(R - 1) + (line.rho(R + 1) - line.rho(R))) / 4;
    const auto weight = [&](int cell, int other) {
      return own.of_step * (near * line.rho(cell) + (6 - near) * line.rho(other) - bend) / 12;
    };
    fluxes.at<Real>(Eq::variables, n) = line.p(R - 1) - before[0] + weight(R - 1, R);
    fluxes.at<Real>(Eq::variables + 1, n) = line.p(R) - before[1] - weight(R, R - 1);
  }

  [[nodiscard]] BRINK_PORTABLE State fallen(const State& q, Real fall, Real alpha) const {
    Primitives w = equations.primitive(q);
    const Real weight = smaller(larger(w.rho * fall / w.p, Real(-0.5)), Real(0.5));
    const Real slack = (1 - alpha) * weight;
    const Real growth = slack == 0 ? weight : weight * std::log1p(slack) / slack;
    w.p *= std::exp(growth);
    w.rho *= std::exp(alpha * growth);
    return equations.conserved(w);
  }

  /// The α in ρ ∝ p^α along gravity: 1 in an isothermal gas, and 1/γ in an isentropic one.
  [[nodiscard]] BRINK_PORTABLE Real stratification(const Real* state,
                                                   const std::array<int, 2>& upright) const {
    const Primitives own = equations.primitive(states.layout.load<Eq>(state, upright[0]));
    const Primitives other = equations.primitive(states.layout.load<Eq>(state, upright[1]));
    const Real rise = std::log(other.p / own.p);
    return rise == 0 ? 1 : smaller(larger(std::log(other.rho / own.rho) / rise, Real(0.0)), Real(2.0));
  }

  /// Relative to the pressure, and beyond the slope that gravity or a smooth wave gives it.
  template <class Cells>
  [[nodiscard]] BRINK_PORTABLE static Real pressure_jump(const Cells& line) {
    const Real slope = Real(0.5) * (line.p(R - 1) - line.p(R - 2) + (line.p(R + 1) - line.p(R)));
    return std::abs(line.p(R) - line.p(R - 1) - slope) / (line.p(R) + line.p(R - 1));
  }

  /// In a nook, or at a wall that the gas is leaving, a violent flow could drive itself on its mirror images.
  /// So the flux falls to first order, which always damps, as the two cells come to differ by a good part of
  /// their values.
  template <class Cells>
  BRINK_PORTABLE static void calm(const Cells& line, State& flux) {
    Real slip = 0;
    unrolled<Eq::dimensions>([&]<int D>() {
      slip += square(line.at(Eq::momentum + D, R) / line.rho(R) -
                     line.at(Eq::momentum + D, R - 1) / line.rho(R - 1));
    });
    const Real slower_sound = smaller(line.sound_speed(R - 1), line.sound_speed(R));
    const Real share = smaller(9 * square(pressure_jump(line)) + 4 * slip / square(slower_sound), Real(1.0));
    const State damped = two_cell_flux(line, 1);
    unrolled<Eq::variables>([&]<int V>() { flux[V] += share * (damped[V] - flux[V]); });
  }

  /// The mean of the two cells' fluxes, with a share of Rusanov's damping.
  template <class Cells>
  [[nodiscard]] BRINK_PORTABLE static State two_cell_flux(const Cells& line, Real damping) {
    const Real speed = damping * SplittingSpeed<Real>::fastest(line, R - 1);
    State flux;
    unrolled<Eq::variables>([&]<int V>() {
      flux[V] =
          Real(0.5) * (line.flux(V, R - 1) + line.flux(V, R) - speed * (line.at(V, R) - line.at(V, R - 1)));
    });
    return flux;
  }
};

}  // namespace brink::solver
