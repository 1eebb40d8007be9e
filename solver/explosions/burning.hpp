#pragma once

#include "solver/physics/reactions.hpp"

namespace brink::solver {

/// Those of a problem's carried densities, in a block of its cells.
Reactions reactions_of(const Problem& problem, const Block& block);

}  // namespace brink::solver
