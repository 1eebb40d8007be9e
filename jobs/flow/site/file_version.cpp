#include "jobs/flow/site/file_version.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <cstdlib>
#include <ctime>

#include "io/geo/geo.hpp"
#include "io/sha256.hpp"

namespace brink::jobs {
namespace {

/// A copy can keep a file's time of modification, but not that of its last change.
std::string stamp_of(const io::Path& file) {
  io::require_readable(file);
  struct stat status{};
  stat(file.c_str(), &status);
  // A file system's clock may tick only every two seconds, and then misses a second change within a tick.
  const bool is_fresh = std::abs(std::time(nullptr) - status.st_ctim.tv_sec) <= 2;
  return fmt::format("{} {} {} {}.{} {}", status.st_dev, status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec, is_fresh ? io::Sha256::of_file(file).finish() : "");
}

}  // namespace

FileVersion FileVersion::of(const io::Path& path) {
  FileVersion version{.path = path, .stamps = {stamp_of(path)}};
  for (const io::Path& file : io::side_files_of(path)) version.stamps.push_back(stamp_of(file));
  return version;
}

}  // namespace brink::jobs
