// The compressible Euler equations on a uniform grid: WENO-Z, Lax-Friedrichs splitting and RK4.
#pragma once

#include "brink/solver/accuracy.hpp"
#include "brink/solver/problem.hpp"
#include "brink/solver/simulation.hpp"
