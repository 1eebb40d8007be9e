#pragma once

#include <vector>

#include "solver/system.hpp"

namespace brink::solver {

/// The conserved variables at time 0, on the host, arranged as the layout says.
std::vector<double> initial_state(const Problem& problem, const Layout& layout);

/// Surveys a host state as a step would, raising the peaks, which are host arrays too.
Survey survey_state(const Layout& layout, const double* state, double gamma, const Peaks& peaks);

}  // namespace brink::solver
