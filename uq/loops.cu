// The GPU kernels of this module: one for each loop body.
#include "platform/loops.cuh"
#include "uq/simulation.hpp"
#include "uq/tile/cholesky.hpp"

namespace brink::gpu {

template void for_each_entry(Queue&, Index, Index, const uq::AddToDiagonal&);
template void for_each_entry(Queue&, Index, Index, const uq::ClearUpperTriangle&);
template void for_each_entry(Queue&, Index, Index, const uq::CopyDiagonal&);
template void for_each_entry(Queue&, Index, Index, const uq::FillCovariance&);
template void for_each_entry(Queue&, Index, Index, const uq::FillNormals<double>&);
template void for_each_entry(Queue&, Index, Index, const uq::FillNormals<Half>&);
template void for_each_entry(Queue&, Index, Index, const uq::RoundToHalf&);
template void for_each_entry(Queue&, Index, Index, const uq::ScaleToUnitDiagonal&);
template void reduce_columns(Queue&, Index, Index, const uq::ColumnProducts&);
template void reduce_columns(Queue&, Index, Index, const uq::FindExtrema<double>&);
template void reduce_columns(Queue&, Index, Index, const uq::FindExtrema<float>&);

}  // namespace brink::gpu
