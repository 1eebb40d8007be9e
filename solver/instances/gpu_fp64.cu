#include "solver/stage_gpu.cuh"

template brink::solver::StageFunction brink::solver::gpu_stage<brink::weno::Fp64>(int, const brink::Scheme&);
