// The parts of validate() for what the gas carries. Each throws InputError.
#pragma once

#include "brink/solver/problem.hpp"

namespace brink::solver {

void validate_cloud(const Problem& problem, const Cloud& cloud);
void validate_medium(const Problem& problem);
void validate_scheme_for_medium(const Problem& problem);

}  // namespace brink::solver
