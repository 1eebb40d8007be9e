#pragma once

#include "brink/table.hpp"
#include "platform/first_error.hpp"

namespace brink {

/// Calls work(n) for each n below `count`, in uneven tasks of `grain` calls, and passes on the first
/// exception.
template <class Work>
void in_parallel(Index count, const Work& work, Index grain = 1) {
  FirstError error;
#pragma omp parallel for schedule(dynamic, grain) if (count > grain)
  for (Index n = 0; n < count; ++n) error.guard([&] { work(n); });
  error.rethrow();
}

}  // namespace brink
