// Numbers the parts of space in which nothing that an expression computes changes its sign or jumps.
#pragma once

#include <cstdint>

namespace mu {
class Parser;
}

namespace brink::io {

/// Gives a parser operators and functions that add to this thread's record.
void record_zones(mu::Parser& parser);

/// The zone of what was evaluated since the last call, which gave that result.
std::uint64_t take_zone(double result);

}  // namespace brink::io
