#pragma once

#include "solver/cpu/tiles.hpp"
#include "solver/scheme/positivity.hpp"
#include "solver/scheme/stage_inputs.hpp"

namespace brink::solver::cpu {

/// For variables that are in their face's frame already.
template <class Eq>
inline constexpr Eq::Frame as_stored{0};

template <class Eq, bool IsLocal>
BRINK_VECTORISED void limit_rows(const StageInputs<Eq>& inputs, const RealOf<Eq>* state, const Sweep sweep,
                                 RealOf<Eq>* all_faces) {
  const Index state_size = inputs.layout.size;
  const FluxLimiter<Eq> limiter(inputs.equations, inputs.rules, sweep.axis);
  const typename Eq::Frame frame{sweep.axis};
  const Index across = inputs.layout.stride[sweep.axis];
  for (Index row = 0; row < sweep.face_rows; ++row) {
    const RealOf<Eq>* const lower = state + sweep.lower + row * sweep.row_stride;
    RealOf<Eq>* const faces = all_faces + row * sweep.pitch;
    BRINK_INDEPENDENT
    for (Index x = 0; x < sweep.face_length; ++x) {
      as_stored<Eq>.store(faces + x, sweep.size,
                          limiter.template limited<IsLocal>(as_stored<Eq>.load(faces + x, sweep.size),
                                                            frame.load(lower + x, state_size),
                                                            frame.load(lower + across + x, state_size)));
    }
  }
}

/// Limits the fluxes through all of a sweep's faces. The state is qⁿ.
template <class Eq>
void limit_faces(const StageInputs<Eq>& inputs, const RealOf<Eq>* state, const Sweep& sweep,
                 RealOf<Eq>* faces) {
  inputs.rules.scheme.splitting == Splitting::local ? limit_rows<Eq, true>(inputs, state, sweep, faces)
                                                    : limit_rows<Eq, false>(inputs, state, sweep, faces);
}

}  // namespace brink::solver::cpu
