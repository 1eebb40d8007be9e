#include "solver/step_cpu.hpp"

template brink::solver::Stepper brink::solver::cpu_stepper<brink::weno::Fp64>(int, int);
