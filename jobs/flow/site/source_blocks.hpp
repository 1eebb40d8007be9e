// What a case adds to the gas: its bursts and its `sources`.
#pragma once

#include <vector>

#include "brink/solver.hpp"
#include "io/config/entry.hpp"

namespace brink::jobs {

/// The grid, its geometry and any deposit must have been read.
std::vector<Burst> read_bursts(const io::Entry& initial, const Problem& problem);

Sources read_sources(const io::Entry& entry, int dimensions);

}  // namespace brink::jobs
