#pragma once

#include "geometry/cut/split_block.hpp"

namespace brink::geometry {

/// Finds what each of a cell's pieces of gas touches. A contact is open only if a path leads through it from
/// piece to piece without meeting any solid's true surface, so nothing leaks where the cuts are rough.
void find_contacts(const SplitBlock& all, SplitCell& cell);

}  // namespace brink::geometry
