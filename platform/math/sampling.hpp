#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "platform/math/random.hpp"

namespace brink {

/// `count` distinct numbers below `population`, in random order.
inline std::vector<Index> shuffled(Index population, Index count, const Random& random) {
  std::vector<Index> chosen(population);
  std::iota(chosen.begin(), chosen.end(), 0);
  for (Index i = 0; i < count; ++i) {
    const auto step = static_cast<Index>(random.uniform(i) * static_cast<double>(population - i));
    std::swap(chosen[i], chosen[i + step]);
  }
  chosen.resize(count);
  return chosen;
}

/// The same, ascending; all of them if there are no more.
inline std::vector<Index> sample_without_replacement(Index population, Index count, const Random& random) {
  std::vector<Index> chosen(std::min(count, population));
  if (count >= population) {
    std::iota(chosen.begin(), chosen.end(), 0);
  } else {
    chosen = shuffled(population, count, random);
    std::ranges::sort(chosen);
  }
  return chosen;
}

}  // namespace brink
