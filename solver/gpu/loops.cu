#include "platform/device/loops.cuh"
#include "solver/boundary/halo_loops.hpp"
#include "solver/diagnostics/field_loops.hpp"
#include "solver/diagnostics/probe_loop.hpp"
#include "solver/diagnostics/survey.hpp"
#include "solver/physics/initial_loops.hpp"

namespace brink::gpu {

template void for_each_entry(Queue&, Index, Index, const solver::ApplyBoundaries&);
template void for_each_entry(Queue&, Index, Index, const solver::CopyMessages&);
template void for_each_entry(Queue&, Index, Index, const solver::FinishStep&);
template void for_each_entry(Queue&, Index, Index, const solver::MarkContrasts&);
template void for_each_entry(Queue&, Index, Index, const solver::ReadArray&);
template void for_each_entry(Queue&, Index, Index, const solver::ReadDerivative&);
template void for_each_entry(Queue&, Index, Index, const solver::ReadPointwise<1>&);
template void for_each_entry(Queue&, Index, Index, const solver::ReadPointwise<2>&);
template void for_each_entry(Queue&, Index, Index, const solver::ReadPointwise<3>&);
template void for_each_entry(Queue&, Index, Index, const solver::RecordCells&);
template void for_each_entry(Queue&, Index, Index, const solver::WakeTiles&);
template void reduce_columns(Queue&, Index, Index, const solver::CheckRows<1>&);
template void reduce_columns(Queue&, Index, Index, const solver::CheckRows<2>&);
template void reduce_columns(Queue&, Index, Index, const solver::CheckRows<3>&);
template void for_each_entry(Queue&, Index, Index, const solver::MakeConserved&);
template void for_each_entry(Queue&, Index, Index, const solver::Scatter&);
template void reduce_columns(Queue&, Index, Index, const solver::SpreadDeposit&);
template void reduce_columns(Queue&, Index, Index, const solver::SurveyRows<1>&);
template void reduce_columns(Queue&, Index, Index, const solver::SurveyRows<2>&);
template void reduce_columns(Queue&, Index, Index, const solver::SurveyRows<3>&);

}  // namespace brink::gpu
