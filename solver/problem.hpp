#pragma once

#include <string>

#include "brink/solver.hpp"
#include "platform/contains.hpp"

namespace brink::solver {

inline bool wants(const Problem& problem, Quantity quantity) {
  return contains(problem.wanted, quantity);
}

inline bool is_periodic(const Problem& problem, int axis) {
  return problem.boundaries[axis][0].kind == BoundaryKind::periodic;
}

// For messages: "x_lower", "x = 0.25, y = 0.5", and a number or "not a number".
std::string side_name(int side);
std::string describe_position(const Grid& grid, const Index3& cell);
std::string describe_value(double value);

}  // namespace brink::solver
