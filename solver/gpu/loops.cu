#include "platform/device/loops.cuh"
#include "solver/boundary/halo_loops.hpp"
#include "solver/diagnostics/probe_loop.hpp"

namespace brink::gpu {

template void for_each_entry(Queue&, Index, Index, const solver::ApplyBoundaries&);
template void for_each_entry(Queue&, Index, Index, const solver::CopyMessages&);
template void for_each_entry(Queue&, Index, Index, const solver::FinishStep&);
template void for_each_entry(Queue&, Index, Index, const solver::RecordCells&);
template void reduce_columns(Queue&, Index, Index, const solver::CheckRows<1>&);
template void reduce_columns(Queue&, Index, Index, const solver::CheckRows<2>&);
template void reduce_columns(Queue&, Index, Index, const solver::CheckRows<3>&);

}  // namespace brink::gpu
