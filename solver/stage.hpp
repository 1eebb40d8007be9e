#pragma once

#include "brink/solver.hpp"
#include "platform/device/queue.hpp"
#include "solver/system.hpp"

namespace brink::solver {

/// Queues one Runge-Kutta stage for a region of the block, whose halo cells must be filled. The last stage
/// adds the region to the clock's check. It does nothing if the clock has stopped.
using StageFunction = void (*)(const System& system, int number, const Block& region, Queue& queue);

StageFunction choose_stage(Device device, const System& system);

/// The fastest placement that keeps the order, on a GPU that does this many FP32 operations for each in FP64.
Precision fastest_on_gpu(int fp32_per_fp64);

/// R, the cells in a WENO stencil and the halo's depth.
inline int stencil_width(const Scheme& scheme) {
  return (scheme.order + 1) / 2;
}

/// All but the paper's own scheme.
inline bool needs_whole_faces(const Scheme& scheme) {
  return scheme.variables == Variables::characteristic || scheme.splitting == Splitting::local ||
         scheme.hybrid;
}

// Each placement is compiled in a translation unit of its own, in cpu/ and gpu/.
template <class Placement>
StageFunction cpu_stage(const System& system);
template <class Placement>
StageFunction gpu_stage(const System& system);

}  // namespace brink::solver
