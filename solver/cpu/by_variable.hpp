// The paper's fluxes through a tile's faces across one axis, on the CPU. Every inner loop runs along
// contiguous memory, so that it vectorises. `first` is the place of the cell below the tile's first face.
#pragma once

#include "solver/cpu/tiles.hpp"
#include "solver/scheme/face_flux.hpp"
#include "solver/scheme/positivity.hpp"
#include "solver/scheme/runge_kutta.hpp"

namespace brink::solver::cpu {

template <int Dim, class FaceFlux>
BRINK_VECTORISED void split_tile(const System& system, const double* first, const Sweep& sweep,
                                 typename FaceFlux::Value* forward, typename FaceFlux::Value* backward) {
  const Layout layout = system.layout;
  const double gamma = system.gamma;
  const double speed = system.clock->splitting_speed[sweep.axis];
  const FaceFrame<Dim> frame{sweep.axis};
  const Index length = sweep.cells[0];
  const Index size = sweep.size;
  const double* const corner = first - (layout.halo - 1) * layout.stride[sweep.axis];
  for_each_row(sweep.cells, [&](Index y, Index z) {
    const double* const from = corner + layout.row(y, z);
    const Index to = sweep.row(y, z);
    BRINK_INDEPENDENT
    for (Index x = 0; x < length; ++x) {
      const Conserved<Dim> q = frame.load(from + x, layout.size);
      const Conserved<Dim> flux = flux_of<Dim>(q, to_primitive<Dim>(q, gamma));
      unrolled<Dim + 2>([&]<int V>() {
        const auto parts = FaceFlux::split_cell(flux[V], q[V], speed);
        forward[V * size + to + x] = parts.forward;
        backward[V * size + to + x] = parts.backward;
      });
    }
  });
}

template <class FaceFlux>
BRINK_VECTORISED void reconstruct_faces(const Sweep& sweep, const typename FaceFlux::Value* forward,
                                        const typename FaceFlux::Value* backward, float scale,
                                        double* faces) {
  const Index step = sweep.step();
  const Index count = sweep.size - (2 * FaceFlux::width - 1) * step;
  BRINK_INDEPENDENT
  for (Index i = 0; i < count; ++i) faces[i] = FaceFlux::at(forward + i, backward + i, step, scale);
}

template <int Dim>
BRINK_VECTORISED void limit_faces(const System& system, const double* first, const Sweep& sweep,
                                  double* all_faces) {
  const Layout layout = system.layout;
  const FluxLimiter<Dim> limited(system, sweep.axis);
  const FaceFrame<Dim> frame{sweep.axis};
  constexpr FaceFrame<Dim> as_stored{0};
  const Index across = layout.stride[sweep.axis];
  const Index length = sweep.faces[0];
  const Index size = sweep.size;
  for_each_row(sweep.faces, [&](Index y, Index z) {
    const double* const lower = first + layout.row(y, z);
    double* const faces = all_faces + sweep.row(y, z);
    BRINK_INDEPENDENT
    for (Index x = 0; x < length; ++x) {
      as_stored.store(faces + x, size,
                      limited(as_stored.load(faces + x, size), frame.load(lower + x, layout.size),
                              frame.load(lower + across + x, layout.size)));
    }
  });
}

/// The faces have an array of the sweep's size for each variable, in their frame.
template <int Dim, class FaceFlux>
void fluxes_by_variable(const System& system, const Stage& stage, Index first, const Sweep& sweep,
                        double* faces) {
  thread_local std::vector<typename FaceFlux::Value> storage;
  auto* const forward = at_least(storage, sweep.size * 2 * (Dim + 2));
  auto* const backward = forward + sweep.size * (Dim + 2);
  split_tile<Dim, FaceFlux>(system, stage.input + first, sweep, forward, backward);
  for (int slot = 0; slot < Dim + 2; ++slot) {
    const Index at = slot * sweep.size;
    reconstruct_faces<FaceFlux>(sweep, forward + at, backward + at, system.clock->scale_of(slot, Dim),
                                faces + at);
  }
  if (system.scheme.positivity) limit_faces<Dim>(system, stage.start + first, sweep, faces);
}

}  // namespace brink::solver::cpu
