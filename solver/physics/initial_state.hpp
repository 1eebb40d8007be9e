#pragma once

#include <vector>

#include "brink/solver.hpp"
#include "solver/parallel/decomposition.hpp"

namespace brink::solver {

/// The deposit's own radius, or the least that surely reaches a cell.
double radius_on(const Grid& grid, const Deposit& deposit);

/// The conserved variables at time 0, on the host, arranged as the layout says. Collective.
std::vector<double> initial_state(const Problem& problem, const Subdomain& subdomain,
                                  const Communicator& ranks);

/// The same, from a checkpoint. Collective.
std::vector<double> stored_state(const Problem& problem, const Subdomain& subdomain,
                                 const Checkpoint& checkpoint, const Communicator& ranks);

/// Copies a block's values into an array with a halo.
void scatter(const Field& field, const Layout& layout, double* array);

}  // namespace brink::solver
