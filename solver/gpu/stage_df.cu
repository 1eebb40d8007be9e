#include "solver/gpu/stage.cuh"

namespace brink::solver {

template std::unique_ptr<StageRunner> gpu_stage<weno::Df>(const StageParts&, const Gas&);

}  // namespace brink::solver
