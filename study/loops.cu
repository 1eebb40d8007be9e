// The GPU kernels of this module: one for each loop body.
#include "platform/device/loops.cuh"
#include "study/analyse/loops.hpp"

template void brink::gpu::reduce_columns(Queue&, Index, Index, const study::CountPassing&);
template void brink::gpu::reduce_columns(Queue&, Index, Index, const study::TallyCells&);
template void brink::gpu::reduce_columns(Queue&, Index, Index, const study::LargestSize&);
