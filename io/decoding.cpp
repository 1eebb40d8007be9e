#include "io/decoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdint>

#include "platform/require.hpp"

namespace brink::io {
namespace {

/// The text reaches as far as the bytes are valid.
struct Conversion {
  std::string text;
  bool is_whole = false;
};

Conversion to_utf8(std::string_view bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  require(
      std::bit_cast<std::intptr_t>(converter) != -1,
      "'{}' is not a known encoding; name one such as utf-8, latin1 or shift_jis, as `iconv -l` lists them",
      encoding);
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
  return {.text = std::move(text), .is_whole = left == 0};
}

std::string with_plain_lines(std::string_view raw) {
  if (raw.starts_with("\xEF\xBB\xBF")) raw.remove_prefix(3);
  std::string text;
  text.reserve(raw.size());
  for (std::size_t i = 0; i < raw.size(); ++i) {
    if (!raw.substr(i).starts_with("\r\n")) text += raw[i] == '\r' ? '\n' : raw[i];
  }
  return text;
}

}  // namespace

DecodedText decode_text(std::string_view bytes, const Path& path, const std::string& encoding) {
  const bool is_wide = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  const std::string usual = is_wide ? "UTF-16" : "UTF-8";
  Conversion decoded = to_utf8(bytes, encoding.empty() ? usual : encoding);
  const bool is_a_guess = !decoded.is_whole && !is_wide && encoding.empty();
  if (is_a_guess) decoded = to_utf8(bytes, "WINDOWS-1252");

  std::string text = with_plain_lines(decoded.text);
  if (const std::size_t end = std::min(text.find('\0'), text.size());
      !decoded.is_whole || end < text.size()) {
    throw UnreadableText(fmt::format("{}:{}: this is not text in {}; save it as UTF-8", path.string(),
                                     1 + std::ranges::count(std::string_view(text).substr(0, end), '\n'),
                                     encoding.empty() ? usual : encoding));
  }
  return {.text = std::move(text), .is_a_guess = is_a_guess};
}

std::string read_text(const Path& path, double most_bytes) {
  return decode_text(read_bytes(path, most_bytes), path).text;
}

}  // namespace brink::io
