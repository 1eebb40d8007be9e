#pragma once

#include <functional>

#include "brink/execution.hpp"

namespace brink::study {

/// Calls run(n) for each n below the count, on up to `at_once` threads, and throws the first error.
void side_by_side(Index count, int at_once, Device device, const std::function<void(Index)>& run);

}  // namespace brink::study
