#include "solver/gpu/stage.cuh"

namespace brink::solver {

template StageFunction gpu_stage<weno::Df>(const System&);

}  // namespace brink::solver
