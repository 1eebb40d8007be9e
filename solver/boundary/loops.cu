#include "platform/device/loops.cuh"
#include "solver/boundary/incoming_waves.hpp"
#include "solver/boundary/program_loops.hpp"

namespace brink::gpu {

template void for_each_entry(Queue&, Index, Index, const solver::CopyMessages&);
template void for_each_entry(Queue&, Index, Index, const solver::TabulateRates&);

#define BRINK_BOUNDARY_LOOPS(...)                                                                       \
  template void for_each_entry(Queue&, Index, Index, const solver::AdvanceIncomingWaves<__VA_ARGS__>&); \
  template void for_each_entry(Queue&, Index, Index, const solver::ApplyBoundaries<__VA_ARGS__>&);      \
  template void for_each_entry(Queue&, Index, Index, const solver::FillFarField<__VA_ARGS__>&);         \
  template void reduce_columns(Queue&, Index, Index, const solver::CheckSides<__VA_ARGS__>&);           \
  template void for_each_entry(Queue&, Index, Index, const solver::TabulateSides<__VA_ARGS__>&);
BRINK_FOR_EACH_EQUATIONS(BRINK_BOUNDARY_LOOPS)

}  // namespace brink::gpu
