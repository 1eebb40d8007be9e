#include "reconstruction/lossy_placements.hpp"
#include "solver/gpu/stage.cuh"

namespace brink::solver {

template StageFunction gpu_stage<weno::Fp32>(const System&);
template StageFunction gpu_stage<weno::W32P64Naive>(const System&);

}  // namespace brink::solver
