#include "platform/device/thread_count.hpp"

#include <omp.h>
#include <sys/resource.h>

#include <algorithm>

#include "platform/first_error.hpp"

namespace brink {

ThreadCount::Usage ThreadCount::Usage::now() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const auto in_seconds = [](const timeval& time) {
    return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
  };
  return {.seconds = omp_get_wtime(),
          .core_seconds = in_seconds(usage.ru_utime) + in_seconds(usage.ru_stime),
          .preemptions = static_cast<double>(usage.ru_nivcsw)};
}

void ThreadCount::run(const std::function<void()>& work) {
  const int allowed = omp_get_max_threads();
  const int threads = of(allowed);
  omp_set_num_threads(threads);
  const Usage before = Usage::now();
  FirstError error;
  error.guard(work);
  omp_set_num_threads(allowed);
  error.rethrow();
  learn(threads, before, Usage::now());
}

void ThreadCount::learn(int threads, const Usage& before, const Usage& after) {
  constexpr double shortest_look = 0.04;
  constexpr double telling_preemptions =
      40;  // a second; idle threads lack core time too, but are not preempted
  constexpr double seconds_between_trials = 3;
  recent_ = {.seconds = recent_.seconds + after.seconds - before.seconds,
             .core_seconds = recent_.core_seconds + after.core_seconds - before.core_seconds,
             .preemptions = recent_.preemptions + after.preemptions - before.preemptions};
  if (recent_.seconds < shortest_look) return;
  // A core that is shared evenly counts as taken.
  const int cores = std::max(1, static_cast<int>(recent_.core_seconds / recent_.seconds + 0.35));
  if (cores < threads && recent_.preemptions > telling_preemptions * recent_.seconds) free_cores_ = cores;
  seconds_held_back_ = free_cores_ > 0 ? seconds_held_back_ + recent_.seconds : 0;
  if (seconds_held_back_ > seconds_between_trials) {
    free_cores_ = 0;
    seconds_held_back_ = 0;
  }
  recent_ = {};
}

}  // namespace brink
