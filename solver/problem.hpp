#pragma once

#include <algorithm>
#include <array>
#include <string>

#include "brink/solver.hpp"
#include "solver/layout.hpp"

namespace brink::solver {

inline constexpr std::array peak_quantities{Quantity::peak_p, Quantity::peak_rho, Quantity::peak_mach};

inline bool wants(const Problem& problem, Quantity quantity) {
  return std::ranges::find(problem.wanted, quantity) != problem.wanted.end();
}

Layout layout_of(const Problem& problem);

/// "x = 0.25, y = 0.5", for messages.
std::string describe_position(const Grid& grid, const Index3& cell);

}  // namespace brink::solver
