#include "platform/device/loops.cuh"
#include "solver/walls/cell_loops.hpp"
#include "solver/walls/face_loop.hpp"

namespace brink::gpu {

template void for_each_entry(Queue&, Index, Index, const solver::SumCutCells<1>&);
template void for_each_entry(Queue&, Index, Index, const solver::SumCutCells<2>&);
template void for_each_entry(Queue&, Index, Index, const solver::SumCutCells<3>&);
template void for_each_entry(Queue&, Index, Index, const solver::SolveWallFaces<1, 3>&);
template void for_each_entry(Queue&, Index, Index, const solver::SolveWallFaces<1, 4>&);
template void for_each_entry(Queue&, Index, Index, const solver::SolveWallFaces<1, 5>&);
template void for_each_entry(Queue&, Index, Index, const solver::SolveWallFaces<2, 3>&);
template void for_each_entry(Queue&, Index, Index, const solver::SolveWallFaces<2, 4>&);
template void for_each_entry(Queue&, Index, Index, const solver::SolveWallFaces<2, 5>&);
template void for_each_entry(Queue&, Index, Index, const solver::SolveWallFaces<3, 3>&);
template void for_each_entry(Queue&, Index, Index, const solver::SolveWallFaces<3, 4>&);
template void for_each_entry(Queue&, Index, Index, const solver::SolveWallFaces<3, 5>&);
template void for_each_entry(Queue&, Index, Index, const solver::WriteNumbers&);

}  // namespace brink::gpu
