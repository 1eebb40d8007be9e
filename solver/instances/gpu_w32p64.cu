#include "solver/step_gpu.cuh"

template brink::solver::Stepper brink::solver::gpu_stepper<brink::weno::W32P64>(int, int);
