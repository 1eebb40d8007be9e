#include "solver/gpu/stage.cuh"

namespace brink::solver {

template std::unique_ptr<StageRunner> gpu_stage<weno::W32P64>(const StageParts&, const Gas&);

}  // namespace brink::solver
