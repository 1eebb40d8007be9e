#pragma once

#include <functional>
#include <set>
#include <string>

#include "io/files.hpp"

namespace brink::results {

/// Keeps one command's results in a folder apart from its earlier results and from the user's own files. It
/// lists what it writes in a hidden file, and moves or deletes nothing else. For the root rank alone.
class FileLedger {
 public:
  using Filter = std::function<bool(const io::Path& name)>;

  struct Rules {
    /// For a command that goes on from earlier results: those that stay. Empty for a fresh start.
    Filter stays;
    /// New files that are worth more than the earlier results, even if the command fails. May be empty.
    Filter outlasts_failure;
  };

  /// Creates the folder, and moves the command's earlier files into a subfolder, unless they stay.
  FileLedger(io::Path folder, const std::string& command, Rules rules);

  /// Call before writing a file. If one of the user's has that name, it is renamed, and this returns its new
  /// path.
  io::Path claim(const io::Path& name);

  /// The new results are whole, so the earlier ones go.
  void commit() const;
  /// The command has failed. Unless the rules keep them, the new files go and the earlier ones come back.
  void abandon() const;

 private:
  using Names = std::set<io::Path>;

  [[nodiscard]] io::Path aside(int number) const;
  [[nodiscard]] bool is_from_brink(const io::Path& name) const;

  io::Path folder_;
  std::string command_;
  std::string list_name_;
  Rules rules_;
  Names stayed_;
  Names claimed_;
  int aside_number_ = 1;  ///< runs that failed leave their own subfolders
};

}  // namespace brink::results
