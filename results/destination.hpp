#pragma once

#include <optional>
#include <string>

#include "brink/communicator.hpp"
#include "io/warn.hpp"
#include "results/file_ledger.hpp"
#include "results/folder_lock.hpp"

namespace brink::results {

/// The folder into which one command writes. Unless that is committed, its earlier results there return, as
/// far as the rules say.
class Destination {
 public:
  /// Creates and locks the folder, and sets those results aside. Collective.
  Destination(io::Path folder, const std::string& command, const FileLedger::Rules& rules, Communicator ranks,
              Warn warn);
  Destination(const Destination&) = delete;
  Destination& operator=(const Destination&) = delete;
  ~Destination();

  [[nodiscard]] const io::Path& folder() const { return folder_; }
  [[nodiscard]] const Communicator& ranks() const { return ranks_; }
  void warn(const std::string& message) const { warn_(message); }

  /// The path of a file that is about to be written. The root must ask for each.
  io::Path file(const io::Path& name);
  /// Until the next call, files go into this subfolder, which may be empty. For the root.
  void enter(const io::Path& subfolder);
  /// For the root, once every file is whole.
  void commit();

 private:
  io::Path folder_;
  io::Path subfolder_;
  Communicator ranks_;
  Warn warn_;
  std::optional<FolderLock> lock_;    ///< on the root
  std::optional<FileLedger> ledger_;  ///< on the root, until the commit
};

}  // namespace brink::results
