#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace brink {

/// Splits at medians until the runs are short, and sorts those, each level on all threads.
template <class T>
void parallel_sort(std::vector<T>& values) {
  constexpr std::size_t short_run = 65536;
  const auto edge = [&](std::size_t run, std::size_t runs) {
    return values.begin() + static_cast<std::ptrdiff_t>(values.size() * run / runs);
  };
  std::size_t runs = 1;
  for (; values.size() / runs > short_run; runs *= 2) {
#pragma omp parallel for
    for (std::size_t run = 0; run < runs; ++run)
      std::nth_element(edge(run, runs), edge(2 * run + 1, 2 * runs), edge(run + 1, runs));
  }
#pragma omp parallel for if (runs > 1)
  for (std::size_t run = 0; run < runs; ++run) std::sort(edge(run, runs), edge(run + 1, runs));
}

}  // namespace brink
