// The blocks of a case file that say what its gas is: `gas`, `gases` and `tracers`.
#pragma once

#include "brink/solver/problem.hpp"
#include "io/config/entry.hpp"
#include "jobs/flow/units.hpp"

namespace brink::jobs {

double read_gamma(const io::Entry& entry);

/// Sets all three.
void read_gases(io::JobReader& job, Units units, Problem& problem);

}  // namespace brink::jobs
