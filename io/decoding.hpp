#pragma once

#include <string>
#include <string_view>

#include "brink/errors.hpp"
#include "io/files.hpp"

namespace brink::io {

class UnreadableText : public InputError {
 public:
  using InputError::InputError;
};

struct DecodedText {
  std::string text;         ///< UTF-8, without a byte-order mark and with every line ending as "\n"
  bool is_a_guess = false;  ///< whether it was taken as Windows-1252, for not being UTF-8
};

/// The encoding is any that iconv knows. Without one, the bytes may be UTF-8, UTF-16 with a byte-order mark,
/// or Windows-1252. Throws UnreadableText, naming the file and the line.
DecodedText decode_text(std::string_view bytes, const Path& path, const std::string& encoding = {});

/// The decoded text of a file.
std::string read_text(const Path& path, double most_bytes = largest_table_bytes);

}  // namespace brink::io
