#pragma once

#include <string>
#include <vector>

#include "brink/table.hpp"
#include "io/files.hpp"
#include "io/named_array.hpp"
#include "io/spelling.hpp"

namespace brink::io {

/// A text table with a header, separated by commas, semicolons, tabs or spaces.
class CsvFile {
 public:
  explicit CsvFile(const Path& path);

  /// Without columns that have no name, which is how R and pandas write row labels.
  [[nodiscard]] Words names() const;
  [[nodiscard]] bool has(const std::string& name) const;

  /// The named columns, with NaN for a missing value. Only they need to hold numbers.
  [[nodiscard]] Table select(const Words& wanted) const;
  [[nodiscard]] Index line_of(Index row) const { return lines_[row]; }

 private:
  void read_header(Words names, Index line);
  void read_row(const Words& cells, Index line);

  std::string origin_;
  Table table_;
  std::vector<Index> lines_;
  Words complaints_;  ///< about the first cell of each column that is not a number
};

/// The table's columns and then the arrays. Each number has the fewest digits that read back exactly.
void write_csv(const Path& path, const Table& table, const Arrays& arrays = {});

/// For cells that are not all numbers.
void write_csv(const Path& path, const std::vector<Words>& rows);

/// One row, with its line ending.
std::string csv_line(const Words& cells);

}  // namespace brink::io
