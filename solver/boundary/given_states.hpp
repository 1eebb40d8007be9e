// Turning the states that a user gives into conserved variables.
#pragma once

#include <string_view>

#include "brink/solver.hpp"

namespace brink::solver {

/// Variable 0 is rho, then comes the velocity along each axis of the grid, then p.
Field evaluate_primitive(const StateFunction& state, int variable, const Grid& grid, const Block& block,
                         double time);

bool is_valid_primitive(double value, int variable, int dimensions);

/// Throws InputError about the field's n-th value. `owner` is such as "the initial".
[[noreturn]] void refuse_primitive(const Field& field, int variable, Index n, std::string_view owner);

/// Replaces one cell's primitive variables, which lie `stride` apart.
void make_conserved(int dimensions, double gamma, double* first, Index stride);

}  // namespace brink::solver
