#pragma once

#include "geometry/cut/split_block.hpp"

namespace brink::geometry {

/// What holds a cell once the hosts are chosen: 0 if it is one of gas.
Owner final_owner(const SplitBlock& all, const Index3& cell);

/// Joins the pieces that a cell of gas takes. It is empty if the cell is whole and has no wall.
std::optional<GasVolume> volume_at(const SplitBlock& all, const Index3& cell);

}  // namespace brink::geometry
