#include "io/files.hpp"

#include <fmt/core.h>
#include <glob.h>
#include <iconv.h>

#include <array>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <optional>
#include <sstream>
#include <utility>

#include "platform/device/devices.hpp"
#include "platform/require.hpp"

namespace brink::io {
namespace {

std::optional<std::string> to_utf8(std::string_view bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (std::bit_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string text;
  std::array<char, 65536> chunk{};
  char* from = const_cast<char*>(bytes.data());  // iconv only reads it
  std::size_t left = bytes.size();
  for (bool goes_on = true; goes_on;) {
    char* to = chunk.data();
    std::size_t room = chunk.size();
    goes_on = iconv(converter, &from, &left, &to, &room) == SIZE_MAX && errno == E2BIG;
    text.append(chunk.data(), to);
  }
  iconv_close(converter);
  return left == 0 ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace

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

std::string decode_text(std::string_view bytes, const Path& path) {
  const bool is_wide = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  std::optional<std::string> decoded = to_utf8(bytes, is_wide ? "UTF-16" : "UTF-8");
  if (!decoded && !is_wide) decoded = to_utf8(bytes, "WINDOWS-1252");
  if (!decoded || decoded->find('\0') != std::string::npos)
    throw InputError(path.string() + ": this is not text that Brink can read; save it as UTF-8");
  std::string_view raw = *decoded;
  if (raw.starts_with("\xEF\xBB\xBF")) raw.remove_prefix(3);

  std::string text;
  text.reserve(raw.size());
  for (std::size_t i = 0; i < raw.size(); ++i) {
    if (!raw.substr(i).starts_with("\r\n")) text += raw[i] == '\r' ? '\n' : raw[i];
  }
  return text;
}

std::string read_text(const Path& path, double most_bytes) {
  require_readable(path);
  const auto size = static_cast<double>(std::filesystem::file_size(path));
  require_size(size, most_bytes, path);
  if (size > 1e8) require_memory(Device::cpu, 6 * size, "reading " + path.string(), "use a part of it");
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return decode_text(contents.view(), path);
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

}  // namespace brink::io
