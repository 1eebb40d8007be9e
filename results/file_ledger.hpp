#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "io/files.hpp"
#include "io/warn.hpp"

namespace brink::results {

/// Keeps one command's results in a folder apart from its earlier results, from other commands' and from the
/// user's own files. It lists what it writes in a hidden file, and deletes nothing else. For the root rank
/// alone.
class FileLedger {
 public:
  using Filter = std::function<bool(const io::Path& name)>;

  struct Rules {
    /// For a command that goes on from earlier results: those that stay. Empty for a fresh start.
    Filter stays;
    /// New files that are worth more than the earlier results, even if the command fails. May be empty.
    Filter outlasts_failure;
  };

  /// Moves the command's earlier files into a subfolder, unless they stay.
  FileLedger(io::Path folder, const std::string& command, Rules rules, Warn warn);

  /// Call before writing a file. One of that name that is the user's or another command's is renamed.
  void claim(const io::Path& name);

  /// The new results are whole, so the earlier ones go.
  void commit() const;
  /// The command has failed. Unless the rules keep them, the new files go and the earlier ones come back.
  void abandon();

 private:
  using Names = std::set<io::Path>;

  [[nodiscard]] io::Path aside(int number) const;
  void read_owners();
  [[nodiscard]] Names files_of(const std::string& command) const;
  /// Renames a file of another command, and lists it under its new name.
  void rename_owned(const io::Path& from, const io::Path& to);
  void make_way(const io::Path& name);

  io::Path folder_;
  std::string command_;
  std::string list_name_;
  Rules rules_;
  Warn warn_;
  std::map<io::Path, std::string> owners_;  ///< the command that wrote each file that was there
  std::map<io::Path, io::Path> displaced_;  ///< the new names of other commands' files
  Names stayed_;
  Names claimed_;
  int aside_number_ = 1;  ///< runs that failed leave their own subfolders
};

}  // namespace brink::results
