#include "io/table/geo_eas.hpp"

#include <algorithm>

namespace brink::io {

std::optional<TableLayout> geo_eas_layout(std::string_view text, const TableFormat& format) {
  RecordReader words(from_line(text, 2), blanks, format, 2);
  RecordReader lines(from_line(text, 3), no_separator, format, 3);
  Record record;
  if (!words.next(record) || record.line != 2 || record.is_comment) return std::nullopt;
  const std::size_t count =
      parse_plain<std::size_t>(record.cells[0]).value_or(0);  // a grid's shape may follow
  if (count < 2 || count > TableLayout::most_columns) return std::nullopt;

  const auto has_numbers = [](const Record& row) {
    return std::ranges::count(row.values, Cell::Kind::text, &Cell::kind) == 0;
  };
  Words names;
  for (Record line; names.size() < count;) {
    if (!lines.next(line) || !words.next(record) || record.is_comment || record.follows_gap ||
        record.values[0].kind != Cell::Kind::text)
      return std::nullopt;
    names.push_back(line.cells[0].substr(0, line.cells[0].find("  ")));  // units may follow
  }
  if (!words.next(record) || record.cells.size() != count || !has_numbers(record)) return std::nullopt;
  return TableLayout{
      .separator = blanks, .names = made_distinct(names), .has_header = true, .first_line = record.line};
}

}  // namespace brink::io
