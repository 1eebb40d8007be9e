#include "study/collect/side_by_side.hpp"

#include <omp.h>

#include <algorithm>

#include "platform/first_error.hpp"

namespace brink::study {

void side_by_side(Index count, int at_once, Device device, const std::function<void(Index)>& run) {
  const int threads = omp_get_max_threads();
  at_once = static_cast<int>(std::min<Index>(at_once, count));
  // On a CPU, a few are faster one by one, each on all the threads.
  if (at_once <= 1 || (device == Device::cpu && 2 * at_once <= threads)) {
    for (Index n = 0; n < count; ++n) run(n);
    return;
  }
  // The threads that a GPU leaves idle help to set its members up.
  const int levels = omp_get_max_active_levels();
  if (device == Device::gpu) omp_set_max_active_levels(2);
  FirstError error;
#pragma omp parallel num_threads(at_once)
  {
    omp_set_num_threads(std::max(1, threads / at_once));
#pragma omp for schedule(dynamic)
    for (Index n = 0; n < count; ++n) error.guard([&] { run(n); });
  }
  omp_set_max_active_levels(levels);
  error.rethrow();
}

}  // namespace brink::study
