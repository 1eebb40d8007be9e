#pragma once

#include <functional>
#include <set>
#include <string>

#include "io/files.hpp"

namespace brink::app {

/// Keeps one command's results in a folder apart from its earlier results and from the user's own files. It
/// lists what it writes in a hidden file, and moves or deletes nothing else. For the root rank alone.
class OutputFolder {
 public:
  using Filter = std::function<bool(const io::Path& name)>;

  /// Creates the folder, and moves the command's earlier files into a subfolder, unless they stay.
  OutputFolder(io::Path folder, const std::string& command, const Filter& stays);

  /// Call before writing a file. If one of the user's has that name, it is renamed, and this returns its new
  /// path.
  io::Path claim(const io::Path& name);

  /// The new results are whole, so the earlier ones go.
  void commit() const;
  /// Deletes the new files, and brings the earlier ones back.
  void roll_back() const;
  /// Whether any new file that passes the filter is whole.
  [[nodiscard]] bool has_written(const Filter& counts) const;

 private:
  using Names = std::set<io::Path>;

  [[nodiscard]] io::Path aside(int number) const;
  [[nodiscard]] bool is_from_brink(const io::Path& name) const;

  io::Path folder_;
  std::string command_;
  std::string list_name_;
  Names stayed_;
  Names claimed_;
  int aside_number_ = 1;  ///< runs that failed leave their own subfolders
};

}  // namespace brink::app
