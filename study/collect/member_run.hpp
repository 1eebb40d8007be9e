#pragma once

#include "study/collect/solver_members.hpp"

namespace brink::study {

constexpr bool only_rises(Quantity quantity) {
  return is_peak(quantity) || quantity == Quantity::peak_overpressure || quantity == Quantity::impulse;
}

/// With about half the cells along each axis, so many times over.
Problem coarsened(Problem problem, int halvings);

/// Runs a member, and returns what each harvest wants. Their members get how it ended. The fields are empty
/// if it blew up, or if a coarsened grid cannot hold the problem.
std::vector<Field> solve_member(Problem problem, Index number, std::span<Harvest* const> harvests,
                                const Summarise& summarise, const Execution& execution);

}  // namespace brink::study
