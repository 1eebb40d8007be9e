#include "solver/step_gpu.cuh"

template brink::solver::Stepper brink::solver::gpu_stepper<brink::weno::Df>(int, int);
