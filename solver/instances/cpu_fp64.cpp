#include "solver/stage_cpu.hpp"

template brink::solver::StageFunction brink::solver::cpu_stage<brink::weno::Fp64>(int, const brink::Scheme&);
