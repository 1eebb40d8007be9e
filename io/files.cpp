#include "io/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <glob.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>
#include <utility>

#include "platform/device/devices.hpp"
#include "platform/require.hpp"

namespace brink::io {

void require_readable(const Path& path) {
  std::error_code ignored;
  require(!std::filesystem::is_directory(path, ignored), "{}: this is a folder, not a file", path.string());
  require(!std::filesystem::is_other(path, ignored), "{}: this is a device or a pipe, not a file",
          path.string());
  if (!std::ifstream(path)) throw InputError(fmt::format("{}: {}", path.string(), std::strerror(errno)));
}

std::vector<Path> matching_files(const Path& pattern) {
  glob_t found{};
  glob(pattern.c_str(), 0, nullptr, &found);
  const std::vector<Path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

void require_size(double bytes, double most_bytes, const Path& path) {
  require(bytes <= most_bytes, "{}: it has {}, and such a file may have {}", path.string(),
          describe_bytes(bytes), describe_bytes(most_bytes));
}

void require_unlocked(const Path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  const int error = flock(descriptor, LOCK_SH | LOCK_NB) == 0 ? 0 : errno;
  close(descriptor);
  require(error != EWOULDBLOCK,
          "another program has {} open for writing; close it there, or wait until it is done", path.string());
  require(error == 0 || error == ENOSYS,
          "{} cannot be locked on its file system ({}); set HDF5_USE_FILE_LOCKING=FALSE", path.string(),
          std::strerror(error));
}

std::string read_bytes(const Path& path, double most_bytes) {
  require_readable(path);
  const auto size = static_cast<double>(std::filesystem::file_size(path));
  require_size(size, most_bytes, path);
  if (size > 1e8) require_memory(Device::cpu, 6 * size, "reading " + path.string(), "use a part of it");
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(contents).str();
}

std::string read_part(const Path& path, std::uintmax_t offset, std::size_t count) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes(count, '\0');
  file.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes));
  bytes.resize(file.gcount());
  return bytes;
}

void fail_to_write(const Path& path) {
  throw std::runtime_error(
      fmt::format("cannot write {}: {}", path.string(), errno != 0 ? std::strerror(errno) : "unknown cause"));
}

Path temporary_for(const Path& path) {
  return path.string() + ".partial";
}

PendingFile::PendingFile(Path path) : path_(std::move(path)), temporary_(temporary_for(path_)) {
  errno = 0;
}

PendingFile::~PendingFile() {
  std::error_code ignored;
  std::filesystem::remove(temporary_, ignored);
}

void PendingFile::commit() const {
  if (std::rename(temporary_.c_str(), path_.c_str()) != 0) fail_to_write(path_);
}

void write_text(const Path& path, std::string_view text) {
  const PendingFile file(path);
  std::ofstream stream(file.temporary(), std::ios::binary);
  stream << text;
  stream.close();
  if (!stream) fail_to_write(path);
  file.commit();
}

void append_text(const Path& path, std::string_view text) {
  std::ofstream stream(path, std::ios::binary | std::ios::app);
  stream << text;
  stream.close();
  if (!stream) fail_to_write(path);
}

void overwrite_text(const Path& path, std::uintmax_t offset, std::string_view text) {
  std::ofstream stream(path, std::ios::binary | std::ios::in);
  stream.seekp(static_cast<std::streamoff>(offset)) << text;
  stream.close();
  if (!stream) fail_to_write(path);
}

}  // namespace brink::io
