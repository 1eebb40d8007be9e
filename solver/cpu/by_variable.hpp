// The paper's fluxes through the faces of a sweep, on the CPU. Every inner loop runs along contiguous memory,
// so that it vectorises.
#pragma once

#include "solver/cpu/limit_faces.hpp"
#include "solver/scheme/face_flux.hpp"
#include "solver/state/runge_kutta.hpp"

namespace brink::solver::cpu {

template <class Eq, class FaceFlux>
FaceFlux formula_for(const StageInputs<Eq>& inputs, int axis, int slot) {
  return {inputs.clock->splitting_speed[axis], inputs.clock->scale_of(slot, Eq::dimensions)};
}

template <class Eq, class FaceFlux>
BRINK_VECTORISED void split_cells(const StageInputs<Eq>& inputs, const double* state, const Sweep sweep,
                                  typename FaceFlux::Value* forward, typename FaceFlux::Value* backward) {
  const Index state_size = inputs.layout.size;
  const Eq equations = inputs.equations;
  const typename Eq::Frame frame{sweep.axis};
  const auto of_slot = [&](int slot) { return formula_for<Eq, FaceFlux>(inputs, sweep.axis, slot); };
  const std::array formulas{of_slot(0), of_slot(1), of_slot(Eq::energy)};
  for (Index row = 0; row < sweep.rows; ++row) {
    const double* const from = state + sweep.first + row * sweep.row_stride;
    const Index to = row * sweep.pitch;
    BRINK_INDEPENDENT
    for (Index x = 0; x < sweep.length; ++x) {
      const typename Eq::State q = frame.load(from + x, state_size);
      const typename Eq::State flux = Eq::flux(q, equations.primitive(q));
      unrolled<Eq::variables>([&]<int V>() {
        const auto parts =
            formulas[static_cast<int>(V > 0) + static_cast<int>(V > Eq::dimensions)].split_cell(flux[V],
                                                                                                q[V]);
        forward[V * sweep.size + to + x] = parts.forward;
        backward[V * sweep.size + to + x] = parts.backward;
      });
    }
  }
}

/// One split flux at `Run` successive faces, which share their loads, differences and curvatures.
template <class FaceFlux, weno::Wind From, int Run, class Use>
void slide(const typename FaceFlux::Value* first, Index step, const Use& use) {
  constexpr int lead = 2 * FaceFlux::width - 2;
  typename FaceFlux::Stencil stencil;
  unrolled<lead>([&]<int J>() { stencil.take_in(copy_of(first[J * step])); });
  unrolled<Run>([&]<int N>() {
    stencil.take_in(copy_of(first[(lead + N) * step]));
    use(N * step, stencil.template at_face<From>());
  });
}

/// One direction at a time leaves a run enough registers.
template <class FaceFlux, int Run>
BRINK_VECTORISED void reconstruct_runs(const FaceFlux formula, const typename FaceFlux::Value* forward,
                                       const typename FaceFlux::Value* backward, Index step, Index count,
                                       typename FaceFlux::Value* scratch, double* faces) {
  using Value = FaceFlux::Value;
  BRINK_INDEPENDENT
  for (Index i = 0; i < count; ++i)
    slide<FaceFlux, weno::Wind::forward, Run>(forward + i, step,
                                              [&](Index at, Value part) { scratch[i + at] = part; });
  BRINK_INDEPENDENT
  for (Index i = 0; i < count; ++i) {
    slide<FaceFlux, weno::Wind::backward, Run>(backward + i + step, step, [&](Index at, Value part) {
      faces[i + at] = formula.joined(scratch[i + at], part);
    });
  }
}

template <class FaceFlux>
BRINK_VECTORISED void reconstruct_singly(const FaceFlux formula, const typename FaceFlux::Value* forward,
                                         const typename FaceFlux::Value* backward, Index step, Index count,
                                         double* faces) {
  using Value = FaceFlux::Value;
  BRINK_INDEPENDENT
  for (Index i = 0; i < count; ++i) {
    slide<FaceFlux, weno::Wind::forward, 1>(forward + i, step, [&](Index /*at*/, Value first) {
      slide<FaceFlux, weno::Wind::backward, 1>(backward + i + step, step, [&](Index /*at*/, Value second) {
        faces[i] = formula.joined(first, second);
      });
    });
  }
}

/// The faces have an array of the sweep's size for each variable, in their frame.
template <class Eq, class FaceFlux>
void fluxes_by_variable(const StageInputs<Eq>& inputs, const Stage<RealOf<Eq>>& stage, const Sweep& sweep,
                        double* faces) {
  using Value = FaceFlux::Value;
  constexpr int run = 4;
  constexpr bool gains_from_runs = FaceFlux::width == 3 && std::is_same_v<Value, double>;
  thread_local std::vector<Value> storage;
  Value* const all_forward = at_least(storage, sweep.size * (2 * Eq::variables + 1));
  Value* const all_backward = all_forward + sweep.size * Eq::variables;
  split_cells<Eq, FaceFlux>(inputs, stage.input, sweep, all_forward, all_backward);
  for (int slot = 0; slot < Eq::variables; ++slot) {
    const auto formula = formula_for<Eq, FaceFlux>(inputs, sweep.axis, slot);
    Index at = slot * sweep.size;
    const Index end = at + sweep.span_of_faces();
    if constexpr (gains_from_runs) {
      for (Index rows = sweep.axis == 0 ? 0 : sweep.face_rows; rows >= run;
           rows -= run, at += run * sweep.pitch) {
        reconstruct_runs<FaceFlux, run>(formula, all_forward + at, all_backward + at, sweep.pitch,
                                        sweep.length, all_backward + sweep.size * Eq::variables, faces + at);
      }
    }
    reconstruct_singly(formula, all_forward + at, all_backward + at, sweep.step(), end - at, faces + at);
  }
  if (inputs.rules.scheme.positivity) limit_faces<Eq>(inputs, stage.start, sweep, faces);
}

}  // namespace brink::solver::cpu
