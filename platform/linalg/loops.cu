// The GPU kernels of this folder: one for each loop body.
#include "platform/device/loops.cuh"
#include "platform/linalg/column_sizes.hpp"
#include "platform/linalg/diagonal.hpp"

namespace brink::gpu {

template void for_each_entry(Queue&, Index, Index, const AddToDiagonal&);
template void for_each_entry(Queue&, Index, Index, const ClearUpperTriangle&);
template void for_each_entry(Queue&, Index, Index, const CopyDiagonal&);
template void for_each_entry(Queue&, Index, Index, const SetUnitVectors&);
template void reduce_columns(Queue&, Index, Index, const MeasureColumns&);

}  // namespace brink::gpu
