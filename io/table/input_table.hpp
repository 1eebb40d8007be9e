#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "brink/table.hpp"
#include "io/files.hpp"
#include "io/spelling.hpp"

namespace brink::io {

/// A table that a job reads: text as people save it, or numbers from memory. Every complaint is an InputError
/// that names the file.
class InputTable {
 public:
  explicit InputTable(const Path& path) : InputTable(read_text(path), path.string()) {}
  InputTable(std::string_view text, std::string origin);
  /// Its lines are its rows, counted from 1.
  InputTable(Table numbers, std::string origin);

  /// Of the columns that hold a number. Those of a table without a header are column1, column2 ...
  [[nodiscard]] Words names() const;
  /// Of the other columns that have a name.
  [[nodiscard]] Words other_names() const;
  [[nodiscard]] bool has_header() const { return has_header_; }
  /// Case only matters where two names differ in nothing else.
  [[nodiscard]] bool has(const std::string& name) const { return find(name) >= 0; }
  /// As the file spells it; empty if it has no such column.
  [[nodiscard]] std::string own_name(const std::string& name) const {
    return has(name) ? table_.names[find(name)] : "";
  }

  /// The named columns, with NaN for a missing value. Only they need to hold numbers.
  [[nodiscard]] Table select(const Words& wanted) const;
  [[nodiscard]] Index line_of(Index row) const { return lines_[row]; }

 private:
  /// Where a column first has each kind of cell that may be a fault.
  struct Column {
    struct Example {
      Index line = 0;
      std::string text;
    };
    bool has_number = false;
    Example infinite;  ///< in memory
    Example text;
    Example point;
    Example comma;
  };

  void read_row(const Words& cells, Index line);
  [[nodiscard]] Index find(const std::string& name) const;
  void require_numbers(Index column) const;

  std::string origin_;
  Table table_;
  bool has_header_ = false;
  std::vector<Index> lines_;
  std::vector<Column> columns_;
  bool has_decimal_comma_ = false;  ///< in a number where it cannot mark thousands
};

}  // namespace brink::io
