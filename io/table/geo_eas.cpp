#include "io/table/geo_eas.hpp"

#include <algorithm>

namespace brink::io {
namespace {

std::optional<TableLayout> layout_with(char separator, std::string_view text, const TableFormat& format) {
  RecordReader records(from_line(text, 2), separator, format, 2);
  RecordReader lines(from_line(text, 3), separator == blanks ? no_separator : separator, format, 3);
  Record record;
  if (!records.next(record) || record.line != 2 || record.is_comment) return std::nullopt;
  const std::string& first = record.cells[0];  // a grid's shape may follow
  const std::size_t count = parse_plain<std::size_t>(first.substr(0, first.find_first_of(" \t"))).value_or(0);
  if (count < 2 || count > TableLayout::most_columns) return std::nullopt;

  Words names;
  for (Record line; names.size() < count;) {
    if (!lines.next(line) || !records.next(record) || record.is_comment || record.follows_gap ||
        record.values[0].kind != Cell::Kind::text || count_of(Cell::Kind::number, line) > 0)
      return std::nullopt;
    std::string& name = names.emplace_back(line.cells[0]);
    name = name.substr(0, std::min(name.find("  "), name.find('\t')));  // units may follow
    trim(name);
  }
  if (!records.next(record) || record.cells.size() != count || count_of(Cell::Kind::text, record) > 0)
    return std::nullopt;
  return TableLayout{
      .separator = separator, .names = made_distinct(names), .has_header = true, .first_line = record.line};
}

}  // namespace

std::optional<TableLayout> geo_eas_layout(std::string_view text, const TableFormat& format) {
  for (const char separator : {';', ',', blanks}) {
    if (std::optional<TableLayout> layout = layout_with(separator, text, format)) return layout;
  }
  return std::nullopt;
}

}  // namespace brink::io
