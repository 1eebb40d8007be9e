#include "platform/device/loops.cuh"
#include "solver/boundary/incoming_waves.hpp"
#include "solver/diagnostics/field_loops.hpp"
#include "solver/diagnostics/probe_loop.hpp"
#include "solver/diagnostics/survey.hpp"
#include "solver/domain/box_loops.hpp"
#include "solver/loads/load_loops.hpp"
#include "solver/physics/initial_loops.hpp"

namespace brink::gpu {

template void for_each_entry(Queue&, Index, Index, const solver::AdvanceIncomingWaves&);
template void for_each_entry(Queue&, Index, Index, const solver::ApplyBoundaries&);
template void for_each_entry(Queue&, Index, Index, const solver::BlankSolids&);
template void for_each_entry(Queue&, Index, Index, const solver::CopyBox&);
template void for_each_entry(Queue&, Index, Index, const solver::CopyMessages&);
template void for_each_entry(Queue&, Index, Index, const solver::FillFarField&);
template void for_each_entry(Queue&, Index, Index, const solver::FinishStep&);
template void for_each_entry(Queue&, Index, Index, const solver::GatherMemories<1>&);
template void for_each_entry(Queue&, Index, Index, const solver::GatherMemories<2>&);
template void for_each_entry(Queue&, Index, Index, const solver::GatherMemories<3>&);
template void for_each_entry(Queue&, Index, Index, const solver::KeepPressure<1>&);
template void for_each_entry(Queue&, Index, Index, const solver::KeepPressure<2>&);
template void for_each_entry(Queue&, Index, Index, const solver::KeepPressure<3>&);
template void for_each_entry(Queue&, Index, Index, const solver::MakeConserved&);
template void for_each_entry(Queue&, Index, Index, const solver::MarkContrasts&);
template void for_each_entry(Queue&, Index, Index, const solver::ReadArray&);
template void for_each_entry(Queue&, Index, Index, const solver::ReadDerivative&);
template void for_each_entry(Queue&, Index, Index, const solver::ReadPointwise<1>&);
template void for_each_entry(Queue&, Index, Index, const solver::ReadPointwise<2>&);
template void for_each_entry(Queue&, Index, Index, const solver::ReadPointwise<3>&);
template void for_each_entry(Queue&, Index, Index, const solver::RecordCells&);
template void for_each_entry(Queue&, Index, Index, const solver::Scatter&);
template void for_each_entry(Queue&, Index, Index, const solver::WakeTiles&);
template void reduce_columns(Queue&, Index, Index, const solver::CheckRows<1>&);
template void reduce_columns(Queue&, Index, Index, const solver::CheckRows<2>&);
template void reduce_columns(Queue&, Index, Index, const solver::CheckRows<3>&);
template void reduce_columns(Queue&, Index, Index, const solver::SpreadDeposit&);
template void reduce_columns(Queue&, Index, Index, const solver::SumForces<1>&);
template void reduce_columns(Queue&, Index, Index, const solver::SumForces<2>&);
template void reduce_columns(Queue&, Index, Index, const solver::SumForces<3>&);
template void reduce_columns(Queue&, Index, Index, const solver::SumSheaves&);
template void reduce_columns(Queue&, Index, Index, const solver::SumTotals&);
template void reduce_columns(Queue&, Index, Index, const solver::SurveyRows<1>&);
template void reduce_columns(Queue&, Index, Index, const solver::SurveyRows<2>&);
template void reduce_columns(Queue&, Index, Index, const solver::SurveyRows<3>&);

}  // namespace brink::gpu
