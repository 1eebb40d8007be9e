#pragma once

#include <string>
#include <vector>

#include "io/files.hpp"

namespace brink::jobs {

/// A file as it is now, with its side files. Equal versions have the same contents.
struct FileVersion {
  io::Path path;
  std::vector<std::string> stamps;

  static FileVersion of(const io::Path& path);
  bool operator==(const FileVersion&) const = default;
};

}  // namespace brink::jobs
