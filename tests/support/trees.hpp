// A Tree has no `<`, and number() throws on null, so a summary's NaN cannot pass for a small number.
#pragma once

#include <ostream>

#include "brink/tree.hpp"
#include "io/files.hpp"

namespace brink {

/// For GoogleTest's messages.
inline std::ostream& operator<<(std::ostream& stream, const Tree& tree) {
  return stream << to_json(tree);
}

namespace testing {

Tree read_json(const io::Path& path);

}  // namespace testing
}  // namespace brink
