#pragma once

#include <algorithm>

namespace brink {

/// C++23's std::ranges::contains.
template <class Range, class Value>
bool contains(const Range& range, const Value& value) {
  return std::ranges::find(range, value) != std::ranges::end(range);
}

}  // namespace brink
