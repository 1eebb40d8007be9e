#pragma once

#include <string>
#include <string_view>

#include "brink/table.hpp"
#include "io/table/text.hpp"

namespace brink::io {

/// What a table's rows of data have in common.
struct RowShape {
  std::vector<bool> is_numeric;  ///< of each column

  [[nodiscard]] bool fits(const Record& row) const;
  /// Whether a comment looks like a row whose label begins with #.
  [[nodiscard]] bool could_be_row(const Record& comment) const;
  /// Whether it fits as one with a label such as #12, which no one would write for a comment.
  [[nodiscard]] bool is_labelled_row(const Record& comment) const;
};

/// What the first rows of a text table show of its shape.
struct TableLayout {
  static constexpr std::size_t most_columns = 10'000;

  char separator = ',';
  Words names;  ///< empty for a column of row labels
  bool has_header = false;
  Index first_line = 0;  ///< of the data
  std::string doubt;     ///< a warning, if a comment may be the header
  RowShape shape;

  /// Throws InputError, naming the origin and the line, where it would have to guess.
  static TableLayout of(std::string_view text, const TableFormat& format, const std::string& origin);
};

/// The text from the start of that line on.
std::string_view from_line(std::string_view text, Index line);

}  // namespace brink::io
