#include "io/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <sstream>

#include "platform/require.hpp"

namespace brink::io {
namespace {

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t");
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(" \t") - first + 1);
}

/// A space as the separator stands for any run of blanks.
Words split(std::string_view line, char separator) {
  if (separator == ' ') line = trimmed(line);
  Words cells(1);
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (c == '"') {
      if (!quoted && i > 0 && line[i - 1] == '"') cells.back() += c;  // a doubled quote
      quoted = !quoted;
    } else if (quoted || c != separator) {
      cells.back() += c;
    } else if (separator != ' ' || line[i - 1] != ' ') {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = std::string(trimmed(cell));
  return cells;
}

char find_separator(std::string_view header) {
  for (const char separator : {'\t', ';', ','}) {
    if (split(header, separator).size() > 1) return separator;
  }
  return ' ';
}

std::optional<double> parse_cell(std::string_view cell) {
  if (cell.empty() || cell == "NA" || cell == "#N/A") return NAN;
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);
  double value = 0;
  const char* const end = std::to_address(cell.end());
  const auto result = std::from_chars(std::to_address(cell.begin()), end, value);
  return result.ec == std::errc() && result.ptr == end && !std::isinf(value) ? std::optional(value)
                                                                             : std::nullopt;
}

/// A spreadsheet's error values start with # too, and a row that opens with one is data.
bool is_comment(std::string_view line) {
  constexpr std::array errors{"#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
  line = trimmed(line);
  return line.starts_with('#') &&
         std::ranges::none_of(errors, [&](const char* error) { return line.starts_with(error); });
}

}  // namespace

CsvFile::CsvFile(const Path& path) : origin_(path.string()) {
  std::istringstream text(read_text(path));
  char separator = 0;
  Index number = 0;
  for (std::string line; std::getline(text, line);) {
    ++number;
    if (line.find_first_not_of(" \t,;") == std::string::npos || is_comment(line)) continue;
    if (separator == 0) {
      separator = find_separator(line);
      read_header(split(line, separator), number);
    } else {
      read_row(split(line, separator), number);
    }
  }
  require(!lines_.empty(), "{}: the table has no rows of data", origin_);
}

void CsvFile::read_header(Words names, Index line) {
  require(!std::ranges::all_of(names, [](const std::string& name) { return parse_cell(name).has_value(); }),
          "{}:{}: the first row must name the columns, but it holds numbers", origin_, line);
  for (const std::string& name : names) {
    require(name.empty() || std::ranges::count(names, name) == 1, "{}:{}: two columns are named '{}'",
            origin_, line, name);
  }
  complaints_.resize(names.size());
  table_.names = std::move(names);
}

void CsvFile::read_row(const Words& cells, Index line) {
  require(
      std::ssize(cells) == table_.columns(),
      "{}:{}: this row has {} cells, but the header, which is the first row that is not a # comment, has {}",
      origin_, line, cells.size(), table_.columns());
  lines_.push_back(line);
  for (std::size_t column = 0; column < cells.size(); ++column) {
    const std::optional<double> value = parse_cell(cells[column]);
    table_.values.push_back(value.value_or(NAN));
    if (!value && complaints_[column].empty()) {
      const bool has_comma = cells[column].find(',') != std::string::npos;
      complaints_[column] =
          fmt::format("{}:{}: '{}' in column '{}' is not a finite number{}", origin_, line, cells[column],
                      table_.names[column], has_comma ? "; decimals need a point" : "");
    }
  }
}

Words CsvFile::names() const {
  Words names = table_.names;
  std::erase(names, "");
  return names;
}

bool CsvFile::has(const std::string& name) const {
  return !name.empty() && std::ranges::find(table_.names, name) != table_.names.end();
}

Table CsvFile::select(const Words& wanted) const {
  std::vector<Index> columns;
  for (const std::string& name : wanted) {
    if (!has(name))
      throw InputError(fmt::format("{} has no column '{}'; {}", origin_, name, suggest(name, names())));
    columns.push_back(std::ranges::find(table_.names, name) - table_.names.begin());
    if (!complaints_[columns.back()].empty()) throw InputError(complaints_[columns.back()]);
  }
  return table_.select_columns(columns);
}

std::string csv_line(const Words& cells) {
  std::string text;
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) text += ',';
    if (cell.find_first_of(",;\"\n\t") == std::string::npos) {
      text += cell;
      continue;
    }
    text += '"';
    for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
    text += '"';
  }
  return text + '\n';
}

void write_csv(const Path& path, const Table& table, const Arrays& arrays) {
  Words names = table.names;
  for (const NamedArray& array : arrays) names.push_back(array.name);
  std::string text = csv_line(names);
  for (Index row = 0; row < table.rows(); ++row) {
    fmt::format_to(std::back_inserter(text), "{}", fmt::join(table.row(row), ","));
    for (const NamedArray& array : arrays) fmt::format_to(std::back_inserter(text), ",{}", array.values[row]);
    text += '\n';
  }
  write_text(path, text);
}

void write_csv(const Path& path, const std::vector<Words>& rows) {
  std::string text;
  for (const Words& row : rows) text += csv_line(row);
  write_text(path, text);
}

}  // namespace brink::io
