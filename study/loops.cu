// The GPU kernels of this module: one for each loop body.
#include "platform/device/loops.cuh"
#include "study/analyse/field_regions.hpp"

template void brink::gpu::reduce_columns(Queue&, Index, Index, const study::TallyCells&);
