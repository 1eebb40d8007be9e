#include "platform/device/loops.cuh"
#include "solver/state/equations.hpp"
#include "solver/walls/cell_loops.hpp"
#include "solver/walls/face_loop.hpp"

namespace brink::gpu {

#define BRINK_WALL_LOOPS(...)                                                                  \
  template void for_each_entry(Queue&, Index, Index, const solver::SumCutCells<__VA_ARGS__>&); \
  template void for_each_entry(Queue&, Index, Index, const solver::SolveWallFaces<__VA_ARGS__, 3>&);
BRINK_FOR_EACH_EQUATIONS(BRINK_WALL_LOOPS)

#define BRINK_WIDER_WALL_LOOPS(...)                                                                  \
  template void for_each_entry(Queue&, Index, Index, const solver::SolveWallFaces<__VA_ARGS__, 4>&); \
  template void for_each_entry(Queue&, Index, Index, const solver::SolveWallFaces<__VA_ARGS__, 5>&);
BRINK_FOR_EACH_IDEAL_GAS(BRINK_WIDER_WALL_LOOPS)

}  // namespace brink::gpu
