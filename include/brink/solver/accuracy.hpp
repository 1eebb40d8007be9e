// Exact solutions, and the errors against them.
#pragma once

#include <span>

#include "brink/communicator.hpp"
#include "brink/field.hpp"
#include "brink/solver/problem.hpp"

namespace brink {

/// Two uniform states that meet at a plane at time 0.
struct RiemannProblem {
  GasState left;
  GasState right;
  double at = 0;
  int axis = 0;
};

/// Its exact solution in an unbounded gas, a vacuum included. Throws InputError for an unphysical state.
StateFunction exact_solution(const RiemannProblem& riemann, const Gas& gas);

struct ErrorNorms {
  double l1 = 0;    ///< mean
  double l2 = 0;    ///< root mean square
  double linf = 0;  ///< maximum
};

/// Over the blocks of all ranks, without the cells that are NaN in the computed field. Collective.
ErrorNorms error_norms(const Field& computed, const FieldFunction& exact, double time,
                       const Communicator& ranks = {});

/// The least-squares slope of log(error) against log(1 / cells). NaN if an error is zero. Throws
/// InputError if a grid lacks its error.
double fitted_order(std::span<const Index> cells, std::span<const double> errors);

}  // namespace brink
