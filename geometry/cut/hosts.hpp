// Which cell takes the gas of each piece. A cell keeps the gas around its centre. What lies behind a wall
// from there joins the gas that it lies flat against. Gas with no such neighbour, as in a slot, makes
// its own cell one of gas.
#pragma once

#include "geometry/cut/split_block.hpp"

namespace brink::geometry {

/// A piece's host depends on the split cells so far from it.
inline constexpr Index reach_of_hosts = 8;

void choose_hosts(SplitBlock& all);

/// From a piece's cell to the host of the gas beyond one of its contacts, if that is open and has one.
std::optional<Index3> host_beyond(const SplitBlock& all, const SplitCell& cell, const Contact& contact);

}  // namespace brink::geometry
