// Evaluating and checking the states that a user gives.
#pragma once

#include <cmath>
#include <string_view>

#include "brink/solver/problem.hpp"
#include "platform/device/portable.hpp"

namespace brink::solver {

/// Variable 0 is rho, then comes the velocity along each axis of the grid, then p and the shares. An empty
/// function is zero.
const FieldFunction& function_of(const StateFunction& state, int variable, int dimensions);
/// The field must hold zeros.
void evaluate_primitive(const StateFunction& state, int variable, Field& field, double time);

/// At a cell's centre, at time 0.
GasState state_at(const Problem& problem, const StateFunction& state, const Index3& cell);
/// What the overpressure there is measured from, rounded as it would be in a cell of that state.
double reference_pressure(const Problem& problem, const Index3& cell);

BRINK_PORTABLE bool is_velocity(int variable, int dimensions) {
  return variable > 0 && variable <= dimensions;
}

BRINK_PORTABLE bool is_valid_primitive(double value, int variable, int dimensions, int gas_count = 0) {
  if (const int slot = variable - dimensions - 2; slot >= 0)
    return slot < gas_count ? value >= 0 && value <= 1 : std::isfinite(value);
  return std::isfinite(value) && (is_velocity(variable, dimensions) || value > 0);
}

/// Throws InputError about the field's n-th value. `owner` is such as "the initial".
[[noreturn]] void refuse_primitive(const Problem& problem, const Field& field, int variable, Index n,
                                   std::string_view owner);

}  // namespace brink::solver
