// The records of a text table, before anything is known of its layout.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "brink/table.hpp"
#include "io/spelling.hpp"
#include "io/table/cell.hpp"

namespace brink::io {

/// As separators, these stand for any run of spaces and tabs, and for none at all.
inline constexpr char blanks = ' ';
inline constexpr char no_separator = '\0';

/// What a job says of a table. Brink finds the rest from the text.
struct TableFormat {
  std::string encoding;
  std::optional<char> separator;
  std::optional<char> decimal;
  std::optional<Index> header_line;  ///< from 1, or 0 if there is no header
  std::optional<bool> comments;      ///< whether # always starts one, or never
  Words missing;                     ///< numbers or words that stand for no value
  Words text_columns;                ///< whose cells are kept as they are written
};

struct Record {
  Index line = 0;
  Words cells;               ///< unquoted and trimmed
  std::vector<Cell> values;  ///< one for each cell
  bool is_comment = false;   ///< its cells are then what follows the #
  bool is_numbered = false;  ///< whether it is a comment that opens as a label such as #12 does
  bool starts_quoted = false;
  bool follows_gap = false;  ///< whether an empty row came just before it
  bool is_unclosed = false;  ///< whether a quote runs to the end of the text

  /// A comment, with its # as the start of a label.
  [[nodiscard]] Record as_row() const;
};

inline Index count_of(Cell::Kind kind, const Record& record) {
  return std::ranges::count(record.values, kind, &Cell::kind);
}

/// Reads record after record, and passes over empty ones. Quotes follow RFC 4180.
class RecordReader {
 public:
  /// The text and the format must outlive it.
  RecordReader(std::string_view text, char separator, const TableFormat& format, Index first_line = 1);

  /// False at the end.
  bool next(Record& record);

 private:
  void read_cells(Record& record);
  void read_quoted(Record& record);
  void skip_padding();
  [[nodiscard]] bool ends_cell(char c) const;
  [[nodiscard]] bool is_at_whole_number() const;
  [[nodiscard]] Cell value_of(const std::string& text) const;

  std::string_view rest_;
  char separator_;
  const TableFormat* format_;
  std::vector<double> missing_numbers_;
  Index line_;
};

}  // namespace brink::io
