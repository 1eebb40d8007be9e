#include "solver/stage_gpu.cuh"

template brink::solver::StageFunction brink::solver::gpu_stage<brink::weno::Df>(int, const brink::Scheme&);
