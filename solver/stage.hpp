#pragma once

#include "brink/solver.hpp"
#include "platform/queue.hpp"
#include "solver/system.hpp"

namespace brink::solver {

/// Queues one Runge-Kutta stage for a region of the block, whose halo cells must be filled. The last stage
/// adds the region to the clock's survey. It does nothing if the clock has stopped.
using StageFunction = void (*)(const System& system, int number, const Block& region, Queue& queue);

StageFunction choose_stage(Device device, int dimensions, const Scheme& scheme);

/// The fastest placement that keeps the order, on a GPU that does this many FP32 operations for each in FP64.
Precision fastest_on_gpu(int fp32_per_fp64);

/// R, the cells in a WENO stencil and the halo's depth.
inline int stencil_width(const Scheme& scheme) {
  return (scheme.order + 1) / 2;
}

// Each placement is compiled in a translation unit of its own, under instances/.
template <class Placement>
StageFunction cpu_stage(int dimensions, const Scheme& scheme);
template <class Placement>
StageFunction gpu_stage(int dimensions, const Scheme& scheme);

/// Returns pick<Dim, R, Variables>() for choices known at run time. The placements that lose the order are
/// component-wise only.
template <class Placement, class Pick>
StageFunction pick_stage(int dimensions, const Scheme& scheme, const Pick& pick) {
  const auto with_width = [&]<int Dim, int R>() -> StageFunction {
    if constexpr (Placement::keeps_order) {
      if (scheme.variables == Variables::characteristic)
        return pick.template operator()<Dim, R, Variables::characteristic>();
    }
    return pick.template operator()<Dim, R, Variables::component>();
  };
  return with_dimensions(dimensions, [&]<int Dim>() {
    if (stencil_width(scheme) == 3) return with_width.template operator()<Dim, 3>();
    if (stencil_width(scheme) == 4) return with_width.template operator()<Dim, 4>();
    return with_width.template operator()<Dim, 5>();
  });
}

}  // namespace brink::solver
