#pragma once

#include "study/collect/solver_members.hpp"

namespace brink::study {

/// With about half the cells along each axis, so many times over.
Problem coarsened(Problem problem, int halvings);

/// Runs a member, and returns what each harvest wants. Their members get how it ended. The fields are empty
/// if it blew up, or if a coarsened grid cannot hold the problem.
std::vector<Field> solve_member(Problem problem, Index number, std::span<Harvest* const> harvests,
                                const Summarise& summarise, const Execution& execution);

}  // namespace brink::study
