#include "solver/step_cpu.hpp"

template brink::solver::Stepper brink::solver::cpu_stepper<brink::weno::W32P64>(int, int);
