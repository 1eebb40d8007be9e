// Lets a caller end long numerical work that reports no progress, such as a fit or a factorisation.
#pragma once

#include <functional>

namespace brink {

/// While it lives, stop_point() on this thread calls the check, which throws in order to stop. Work that
/// ranks share must not be stopped so, because each would leave at another place.
class StopCheck {
 public:
  explicit StopCheck(std::function<void()> check);
  StopCheck(const StopCheck&) = delete;
  StopCheck& operator=(const StopCheck&) = delete;
  ~StopCheck();

 private:
  std::function<void()> check_;
  const std::function<void()>* outer_;
};

/// It does nothing within a parallel region, which no exception may leave.
void stop_point();

}  // namespace brink
