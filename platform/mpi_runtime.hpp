#pragma once

namespace brink {

/// Keeps MPI running while it lives, if a launcher started this process. Started alone, a program skips the
/// half second that MPI takes to start.
class MpiRuntime {
 public:
  MpiRuntime();
  MpiRuntime(const MpiRuntime&) = delete;
  MpiRuntime& operator=(const MpiRuntime&) = delete;
  ~MpiRuntime();

 private:
  bool started_;
};

}  // namespace brink
