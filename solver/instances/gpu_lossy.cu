#include "reconstruction/lossy_placements.hpp"
#include "solver/stage_gpu.cuh"

template brink::solver::StageFunction brink::solver::gpu_stage<brink::weno::Fp32>(int, const brink::Scheme&);
template brink::solver::StageFunction brink::solver::gpu_stage<brink::weno::W32P64Naive>(
    int, const brink::Scheme&);
