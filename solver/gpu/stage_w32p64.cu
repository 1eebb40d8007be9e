#include "solver/gpu/stage.cuh"

namespace brink::solver {

template StageFunction gpu_stage<weno::W32P64>(const System&);

}  // namespace brink::solver
