#include "io/files.hpp"

#include <fmt/core.h>
#include <glob.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>
#include <utility>

#include "platform/require.hpp"

namespace brink::io {

void require_readable(const Path& path) {
  std::error_code ignored;
  require(!std::filesystem::is_directory(path, ignored), "{}: this is a folder, not a file", path.string());
  if (!std::ifstream(path)) throw InputError(fmt::format("{}: {}", path.string(), std::strerror(errno)));
}

std::vector<Path> matching_files(const Path& pattern) {
  glob_t found{};
  glob(pattern.c_str(), 0, nullptr, &found);
  const std::vector<Path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

std::string read_text(const Path& path) {
  require_readable(path);
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  std::string_view raw = contents.view();
  require(raw.find('\0') == std::string_view::npos, "{}: this is UTF-16 or not text at all; save it as UTF-8",
          path.string());
  if (raw.starts_with("\xEF\xBB\xBF")) raw.remove_prefix(3);

  std::string text;
  text.reserve(raw.size());
  for (std::size_t i = 0; i < raw.size(); ++i) {
    if (!raw.substr(i).starts_with("\r\n")) text += raw[i] == '\r' ? '\n' : raw[i];
  }
  return text;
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

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    switch (c) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

}  // namespace brink::io
