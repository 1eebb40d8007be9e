#pragma once

#include "solver/cpu/tiles.hpp"
#include "solver/scheme/positivity.hpp"

namespace brink::solver::cpu {

/// For variables that are in their face's frame already.
template <int Dim>
inline constexpr FaceFrame<Dim> as_stored{0};

template <int Dim, bool IsLocal>
BRINK_VECTORISED void limit_rows(const System& system, const double* state, const Sweep sweep,
                                 double* all_faces) {
  const Index state_size = system.layout.size;
  const FluxLimiter<Dim> limiter(system, sweep.axis);
  const FaceFrame<Dim> frame{sweep.axis};
  const Index across = system.layout.stride[sweep.axis];
  for (Index row = 0; row < sweep.face_rows; ++row) {
    const double* const lower = state + sweep.lower + row * sweep.row_stride;
    double* const faces = all_faces + row * sweep.pitch;
    BRINK_INDEPENDENT
    for (Index x = 0; x < sweep.face_length; ++x) {
      as_stored<Dim>.store(faces + x, sweep.size,
                           limiter.template limited<IsLocal>(as_stored<Dim>.load(faces + x, sweep.size),
                                                             frame.load(lower + x, state_size),
                                                             frame.load(lower + across + x, state_size)));
    }
  }
}

/// Limits the fluxes through all of a sweep's faces. The state is qⁿ.
template <int Dim>
void limit_faces(const System& system, const double* state, const Sweep& sweep, double* faces) {
  system.scheme.splitting == Splitting::local ? limit_rows<Dim, true>(system, state, sweep, faces)
                                              : limit_rows<Dim, false>(system, state, sweep, faces);
}

}  // namespace brink::solver::cpu
