#pragma once

#include "io/files.hpp"
#include "io/warn.hpp"

namespace brink::results {

/// Keeps other commands out of a folder while it lives. The system lifts the lock of a process that is
/// killed.
class FolderLock {
 public:
  /// Creates the folder. Throws InputError, having changed nothing, if another command holds it.
  FolderLock(const io::Path& folder, const Warn& warn);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  io::Path path_;
  int descriptor_ = -1;
};

}  // namespace brink::results
