#pragma once

#include <functional>

namespace brink {

/// Runs work on fewer OpenMP threads while other programs hold some of the cores. Threads that wait for each
/// other many times a second are slower than one alone if any of them has to wait for a core.
class ThreadCount {
 public:
  /// What the process has had so far.
  struct Usage {
    double seconds = 0;
    double core_seconds = 0;
    double preemptions = 0;

    static Usage now();
  };

  void run(const std::function<void()>& work);

  /// Takes note of a piece of work on `threads` threads.
  void learn(int threads, const Usage& before, const Usage& after);
  /// How many of these threads the next piece should have.
  [[nodiscard]] int of(int threads) const {
    return free_cores_ > 0 && free_cores_ < threads ? free_cores_ : threads;
  }

 private:
  Usage recent_;
  int free_cores_ = 0;  ///< 0 if there is no sign of a shortage
  double seconds_held_back_ = 0;
};

}  // namespace brink
