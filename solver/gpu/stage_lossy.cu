#include "reconstruction/lossy_placements.hpp"
#include "solver/gpu/stage.cuh"

namespace brink::solver {

template std::unique_ptr<StageRunner> gpu_stage<weno::Fp32>(const StageParts&, const Gas&);
template std::unique_ptr<StageRunner> gpu_stage<weno::W32P64Naive>(const StageParts&, const Gas&);

}  // namespace brink::solver
