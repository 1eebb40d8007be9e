#include "reconstruction/lossy_placements.hpp"
#include "solver/cpu/stage.hpp"

namespace brink::solver {

template std::unique_ptr<StageRunner> cpu_stage<weno::Fp32>(const StageParts&, const Gas&);
template std::unique_ptr<StageRunner> cpu_stage<weno::W32P64Naive>(const StageParts&, const Gas&);

}  // namespace brink::solver
