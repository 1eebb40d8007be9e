#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace brink::io {

using Path = std::filesystem::path;

/// Throws InputError unless the path names a file that can be read.
void require_readable(const Path& path);

/// In order of name. The pattern is the shell's.
std::vector<Path> matching_files(const Path& pattern);

inline constexpr double largest_table_bytes = 4e9;

/// Throws InputError, naming the file, if it has more bytes than it may.
void require_size(double bytes, double most_bytes, const Path& path);

/// HDF5 fails alike on a locked file and on a damaged one. This throws InputError if the lock is the cause.
void require_unlocked(const Path& path);

std::string read_bytes(const Path& path, double most_bytes = largest_table_bytes);

/// Fewer bytes, if the file ends first.
std::string read_part(const Path& path, std::uintmax_t offset, std::size_t count);

/// Throws, naming the file and the system's last error.
[[noreturn]] void fail_to_write(const Path& path);

Path temporary_for(const Path& path);

/// A file that is written under a temporary name and takes its own only when whole, so that a failure never
/// damages an earlier result.
class PendingFile {
 public:
  explicit PendingFile(Path path);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] const Path& temporary() const { return temporary_; }
  void commit() const;

 private:
  Path path_;
  Path temporary_;
};

void write_text(const Path& path, std::string_view text);
void append_text(const Path& path, std::string_view text);
void overwrite_text(const Path& path, std::uintmax_t offset, std::string_view text);

}  // namespace brink::io
