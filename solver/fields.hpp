// Fields read off a state on the host.
#pragma once

#include "brink/solver.hpp"
#include "solver/layout.hpp"

namespace brink::solver {

/// One variable's array without its halo.
Field interior_of(const Grid& grid, const Layout& layout, const double* array);

/// Any quantity but a peak.
Field derive(Quantity quantity, const Problem& problem, const Layout& layout, const double* state);

/// The integral over the field's block, with compensated summation.
double integral(const Field& field);

}  // namespace brink::solver
