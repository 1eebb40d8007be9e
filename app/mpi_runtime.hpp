#pragma once

#include <functional>

namespace brink::app {

/// Keeps MPI running while it lives, if a launcher started this process. Started alone, a program skips the
/// half second that MPI takes to start.
class MpiRuntime {
 public:
  MpiRuntime();
  MpiRuntime(const MpiRuntime&) = delete;
  MpiRuntime& operator=(const MpiRuntime&) = delete;
  ~MpiRuntime();

  /// Throws InputError if a launcher started another number of processes, as one of another MPI does.
  static void require_all_ranks(int ranks);

  /// Every rank calls this last, with a status that is 0 unless it failed. The lowest failed rank complains,
  /// and all return its status. If the others do not come, because they wait for a rank that has failed, it
  /// complains and aborts the job.
  int conclude(int status, const std::function<void()>& complain) const;  // NOLINT(modernize-use-nodiscard)

 private:
  bool started_;
  int closing_handle_ = 0;  ///< a communicator on which no other call can be pending
};

}  // namespace brink::app
