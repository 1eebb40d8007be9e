#pragma once

#include <atomic>
#include <exception>

namespace brink {

/// Carries the first exception out of an OpenMP loop, which none may leave.
class FirstError {
 public:
  /// Runs the work, unless other work has failed already.
  template <class Work>
  void guard(const Work& work) noexcept {
    if (failed_) return;
    try {
      work();
    } catch (...) {
      if (!failed_.exchange(true)) error_ = std::current_exception();
    }
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::atomic<bool> failed_ = false;
  std::exception_ptr error_;
};

}  // namespace brink
