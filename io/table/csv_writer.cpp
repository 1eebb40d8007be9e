#include "io/table/csv_writer.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "io/table/cell.hpp"
#include "platform/device/portable.hpp"

namespace brink::io {

std::string csv_line(const Words& cells) {
  std::string text;
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) text += ',';
    const bool is_formula = cell.find_first_of("=+-@\t\r") == 0 && Cell::of(cell).kind == Cell::Kind::text;
    const bool needs_quotes = cell.find_first_of(",;|\"\n\r\t") != std::string::npos || cell.starts_with('#');
    if (needs_quotes) text += '"';
    if (is_formula) text += '\'';
    for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
    if (needs_quotes) text += '"';
  }
  return text + '\n';
}

void write_csv(const Path& path, const Table& table, const Arrays& arrays) {
  Words names = table.names;
  for (const NamedArray& array : arrays) names.push_back(array.name);
  std::string text = csv_line(made_distinct(names));
  constexpr Index run = 4096;
  Words parts(divide_up(table.rows(), run));
#pragma omp parallel for schedule(dynamic) if (parts.size() > 1)
  for (Index first = 0; first < table.rows(); first += run) {
    const auto to = std::back_inserter(parts[first / run]);
    for (Index row = first; row < std::min(first + run, table.rows()); ++row) {
      fmt::format_to(to, "{}", fmt::join(table.row(row), ","));
      for (const NamedArray& array : arrays) fmt::format_to(to, ",{}", array.values[row]);
      fmt::format_to(to, "\n");
    }
  }
  for (std::string& part : parts) text += std::exchange(part, {});
  write_text(path, text);
}

void write_csv(const Path& path, const std::vector<Words>& rows) {
  std::string text;
  for (const Words& row : rows) text += csv_line(&row == rows.data() ? made_distinct(row) : row);
  write_text(path, text);
}

}  // namespace brink::io
