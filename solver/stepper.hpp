#pragma once

#include "platform/queue.hpp"
#include "solver/system.hpp"

namespace brink::solver {

/// Queues one RK4 step, which does nothing if the clock has stopped.
using Stepper = void (*)(const System& system, Queue& queue);

Stepper choose_stepper(Device device, int dimensions, const Scheme& scheme);

/// R, the cells in a WENO stencil and the halo's depth.
inline int stencil_width(const Scheme& scheme) {
  return (scheme.order + 1) / 2;
}

// Each placement is compiled in a translation unit of its own, under instances/.
template <class Placement>
Stepper cpu_stepper(int dimensions, int width);
template <class Placement>
Stepper gpu_stepper(int dimensions, int width);

/// Returns pick<Dim, R>() for sizes known at run time.
template <class Pick>
Stepper pick_stepper(int dimensions, int width, const Pick& pick) {
  return with_dimensions(dimensions, [&]<int Dim>() -> Stepper {
    if (width == 3) return pick.template operator()<Dim, 3>();
    if (width == 4) return pick.template operator()<Dim, 4>();
    return pick.template operator()<Dim, 5>();
  });
}

}  // namespace brink::solver
