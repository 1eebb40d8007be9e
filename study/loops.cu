// The GPU kernels of this module: one for each loop body.
#include "platform/loops.cuh"
#include "study/field_regions.hpp"
#include "study/sensitivity.hpp"

template void brink::gpu::reduce_columns(Queue&, Index, Index, const study::CountPassing&);
template void brink::gpu::reduce_columns(Queue&, Index, Index, const study::TallyCells&);
