// The paper's fluxes through the faces of a sweep, on the CPU. Every inner loop runs along contiguous memory,
// so that it vectorises.
#pragma once

#include "solver/cpu/limit_faces.hpp"
#include "solver/scheme/face_flux.hpp"
#include "solver/scheme/runge_kutta.hpp"

namespace brink::solver::cpu {

/// The normal velocity and the pressure.
template <int Dim>
BRINK_VECTORISED void find_primitives(const System& system, const double* state, const Sweep sweep,
                                      double* velocity, double* p) {
  const Index state_size = system.layout.size;
  const double gamma = system.gamma;
  const FaceFrame<Dim> frame{sweep.axis};
  for (Index row = 0; row < sweep.rows; ++row) {
    const double* const from = state + sweep.first + row * sweep.row_stride;
    const Index to = row * sweep.pitch;
    BRINK_INDEPENDENT
    for (Index x = 0; x < sweep.length; ++x) {
      const Primitive<Dim> w = to_primitive<Dim>(frame.load(from + x, state_size), gamma);
      velocity[to + x] = w.velocity[0];
      p[to + x] = w.p;
    }
  }
}

template <int Dim, class FaceFlux>
BRINK_VECTORISED void split_cells(const FaceFlux formula, int slot, const double* variable, const Sweep sweep,
                                  const double* velocity, const double* p, typename FaceFlux::Value* forward,
                                  typename FaceFlux::Value* backward) {
  const FluxFactors<double> factors = FluxFactors<double>::of<Dim>(slot);
  for (Index row = 0; row < sweep.rows; ++row) {
    const double* const q = variable + sweep.first + row * sweep.row_stride;
    const Index to = row * sweep.pitch;
    BRINK_INDEPENDENT
    for (Index x = 0; x < sweep.length; ++x) {
      const auto parts = formula.split_cell(factors.flux(q[x], velocity[to + x], p[to + x]), q[x]);
      forward[to + x] = copy_of(parts.forward);
      backward[to + x] = copy_of(parts.backward);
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
template <int Dim, class FaceFlux>
void fluxes_by_variable(const System& system, const Stage& stage, const Sweep& sweep, double* faces) {
  using Value = FaceFlux::Value;
  constexpr int run = 4;
  constexpr bool gains_from_runs = FaceFlux::width == 3 && std::is_same_v<Value, double>;
  thread_local std::vector<double> primitives;
  thread_local std::vector<Value> storage;
  double* const velocity = at_least(primitives, 2 * sweep.size);
  double* const p = velocity + sweep.size;
  Value* const forward = at_least(storage, 3 * sweep.size);
  Value* const backward = forward + sweep.size;
  find_primitives<Dim>(system, stage.input, sweep, velocity, p);
  // One variable's split fluxes at a time stay in the nearest cache.
  for (int variable = 0; variable < Dim + 2; ++variable) {
    const int slot = FaceFrame<Dim>{sweep.axis}.slot(variable);
    const FaceFlux formula(system.clock->splitting_speed[sweep.axis], system.clock->scale_of(variable, Dim));
    split_cells<Dim>(formula, slot, stage.input + variable * system.layout.size, sweep, velocity, p, forward,
                     backward);
    double* const own = faces + slot * sweep.size;
    Index at = 0;
    if constexpr (gains_from_runs) {
      for (Index rows = sweep.axis == 0 ? 0 : sweep.face_rows; rows >= run;
           rows -= run, at += run * sweep.pitch)
        reconstruct_runs<FaceFlux, run>(formula, forward + at, backward + at, sweep.pitch, sweep.length,
                                        backward + sweep.size, own + at);
    }
    reconstruct_singly(formula, forward + at, backward + at, sweep.step(), sweep.span_of_faces() - at,
                       own + at);
  }
  if (system.scheme.positivity) limit_faces<Dim>(system, stage.start, sweep, faces);
}

}  // namespace brink::solver::cpu
