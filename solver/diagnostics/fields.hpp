// Fields read off a state on the host.
#pragma once

#include "brink/solver.hpp"
#include "solver/parallel/decomposition.hpp"

namespace brink::solver {

/// One variable's array without its halo.
Field interior_of(const Grid& grid, const Subdomain& subdomain, const double* array);

inline bool is_derivative(Quantity quantity) {
  return quantity == Quantity::vorticity || quantity == Quantity::schlieren;
}

/// Throws InputError for a peak or an unknown quantity. A derivative reads the halos that lie within the
/// grid, or wrap around it.
Field derive(Quantity quantity, const Problem& problem, const Subdomain& subdomain, const double* state);

}  // namespace brink::solver
