// What a case adds to the gas: its bursts, its clouds and its `sources`.
#pragma once

#include <vector>

#include "brink/solver/problem.hpp"
#include "brink/tree.hpp"
#include "io/config/entry.hpp"
#include "io/warn.hpp"

namespace brink::jobs {

/// Sets the bursts and the clouds, and returns what the summary says of them. The grid, its geometry, the gas
/// and any deposit must have been read.
Tree read_releases(const io::Entry& initial, Problem& problem, const Warn& warn);

Sources read_sources(const io::Entry& entry, int dimensions);

}  // namespace brink::jobs
