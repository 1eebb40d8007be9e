#pragma once

#include <string_view>

namespace brink::io {

/// What one cell of a text table holds.
struct Cell {
  enum class Kind { missing, number, text };
  /// A number's decimal mark. A grouped comma, as in 1,234, could also mark thousands.
  enum class Mark { none, point, comma, grouped_comma };

  Kind kind = Kind::text;
  Mark mark = Mark::none;
  double value = 0;

  static Cell of(std::string_view text);
  /// Where the decimal mark is known, the other one may group thousands, as may spaces and apostrophes.
  static Cell of(std::string_view text, char decimal);
};

/// Whether the digits are grouped in thousands, as in 1,704.5 or 1 704,5.
bool groups_thousands(std::string_view text);

/// Whether it is a number as a spreadsheet shows it: in groups, or with a sign for percent or for a currency.
bool is_formatted_number(std::string_view text);

}  // namespace brink::io
