// The records and cells of a text table, before anything is known of its layout.
#pragma once

#include <optional>
#include <string_view>

#include "brink/table.hpp"
#include "io/spelling.hpp"

namespace brink::io {

/// As separators, these stand for any run of spaces and tabs, and for none at all.
inline constexpr char blanks = ' ';
inline constexpr char no_separator = '\0';

struct Record {
  Index line = 0;
  Words cells;              ///< unquoted and trimmed
  bool is_comment = false;  ///< its cells are then what follows the #
  bool starts_quoted = false;
  bool follows_gap = false;  ///< whether an empty row came just before it
  bool is_unclosed = false;  ///< whether a quote runs to the end of the text
};

/// Reads record after record, and passes over empty ones. Quotes follow RFC 4180.
class RecordReader {
 public:
  RecordReader(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  /// False at the end.
  bool next(Record& record);

 private:
  void read_cells(Record& record);
  void read_quoted(Record& record);
  void skip_padding();
  [[nodiscard]] bool ends_cell(char c) const;

  std::string_view rest_;
  char separator_;
  Index line_ = 1;
};

struct Cell {
  enum class Kind { missing, number, text };
  /// A number's decimal mark. A grouped comma, as in 1,234, could also mark thousands.
  enum class Mark { none, point, comma, grouped_comma };

  Kind kind = Kind::text;
  Mark mark = Mark::none;
  double value = 0;

  static Cell of(std::string_view text);
};

}  // namespace brink::io
