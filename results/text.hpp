#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "io/spelling.hpp"

namespace brink::results {

/// Lines for a person to read.
class Text {
 public:
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_ += fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
  }

  void table(const std::vector<io::Words>& rows) {
    std::vector<std::size_t> widths(rows.front().size());
    for (const io::Words& row : rows) {
      for (std::size_t c = 0; c < widths.size(); ++c) widths[c] = std::max(widths[c], row[c].size());
    }
    for (const io::Words& row : rows) {
      for (std::size_t c = 0; c < widths.size(); ++c) text_ += fmt::format("  {:>{}}", row[c], widths[c]);
      text_ += '\n';
    }
  }

  [[nodiscard]] const std::string& str() const { return text_; }

 private:
  std::string text_;
};

}  // namespace brink::results
