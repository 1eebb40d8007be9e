// Fields read off a state in a queue's memory.
#pragma once

#include "brink/solver.hpp"
#include "platform/device/queue.hpp"
#include "solver/parallel/decomposition.hpp"

namespace brink::solver {

/// One variable's array without its halo.
Field interior_of(const Grid& grid, const Subdomain& subdomain, const double* array, Queue& queue);

inline bool is_derivative(Quantity quantity) {
  return quantity == Quantity::vorticity || quantity == Quantity::schlieren;
}

/// Throws InputError for a peak or an unknown quantity. A derivative reads the halos that lie within the
/// grid, or wrap around it.
Field derive(Quantity quantity, const Problem& problem, const Subdomain& subdomain, const double* state,
             Queue& queue);

}  // namespace brink::solver
