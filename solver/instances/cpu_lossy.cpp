#include "reconstruction/lossy_placements.hpp"
#include "solver/stage_cpu.hpp"

template brink::solver::StageFunction brink::solver::cpu_stage<brink::weno::Fp32>(int, const brink::Scheme&);
template brink::solver::StageFunction brink::solver::cpu_stage<brink::weno::W32P64Naive>(
    int, const brink::Scheme&);
