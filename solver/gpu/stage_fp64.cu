#include "solver/gpu/stage.cuh"

namespace brink::solver {

template StageFunction gpu_stage<weno::Fp64>(const System&);

}  // namespace brink::solver
