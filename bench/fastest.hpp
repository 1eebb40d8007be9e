#pragma once

#include <algorithm>
#include <cmath>

#include "platform/stopwatch.hpp"

namespace brink::bench {

/// The least time of several tries, after one to warm up.
template <class Work>
double fastest(const Work& work) {
  work();
  double least = HUGE_VAL;
  for (int tries = 0; tries < 5; ++tries) {
    const Stopwatch stopwatch;
    work();
    least = std::min(least, stopwatch.seconds());
  }
  return least;
}

}  // namespace brink::bench
