#include "platform/loops.cuh"
#include "solver/halo_loops.hpp"
#include "solver/probe_loop.hpp"

namespace brink::gpu {

template void for_each_entry(Queue&, Index, Index, const solver::ApplyBoundaries&);
template void for_each_entry(Queue&, Index, Index, const solver::CopyMessages&);
template void for_each_entry(Queue&, Index, Index, const solver::FinishStep&);
template void for_each_entry(Queue&, Index, Index, const solver::RecordCells&);
template void reduce_columns(Queue&, Index, Index, const solver::SurveyRows<1>&);
template void reduce_columns(Queue&, Index, Index, const solver::SurveyRows<2>&);
template void reduce_columns(Queue&, Index, Index, const solver::SurveyRows<3>&);

}  // namespace brink::gpu
