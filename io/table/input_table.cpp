#include "io/table/input_table.hpp"

#include <algorithm>
#include <cmath>

#include "io/table/layout.hpp"
#include "io/table/text.hpp"
#include "platform/require.hpp"

namespace brink::io {

InputTable::InputTable(std::string_view text, std::string origin) : origin_(std::move(origin)) {
  const TableLayout layout = TableLayout::of(text, origin_);
  table_.names = layout.names;
  has_header_ = layout.has_header;
  columns_.resize(layout.names.size());
  RecordReader reader(text, layout.separator);
  for (Record record; reader.next(record);) {
    require(!record.is_unclosed, "{}:{}: a quote is never closed", origin_, record.line);
    if (record.line >= layout.first_line && !record.is_comment) read_row(record.cells, record.line);
  }
}

InputTable::InputTable(Table numbers, std::string origin)
    : origin_(std::move(origin)), table_(std::move(numbers)), has_header_(true), columns_(table_.columns()) {
  for (Index row = 0; row < table_.rows(); ++row) {
    lines_.push_back(row + 1);
    for (Index c = 0; c < table_.columns(); ++c) {
      const double value = table_.at(row, c);
      Column& column = columns_[c];
      column.has_number = column.has_number || std::isfinite(value);
      if (std::isinf(value) && column.infinite.line == 0)
        column.infinite = {.line = row + 1, .text = fmt::format("{}", value)};
    }
  }
}

void InputTable::read_row(const Words& cells, Index line) {
  const bool fits =
      cells.size() >= columns_.size() && std::all_of(cells.begin() + table_.columns(), cells.end(),
                                                     [](const std::string& cell) { return cell.empty(); });
  require(fits, "{}:{}: this row has {} cells, and the table has {} columns", origin_, line, cells.size(),
          columns_.size());
  lines_.push_back(line);
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    using enum Cell::Mark;
    const Cell cell = Cell::of(cells[c]);
    Column& column = columns_[c];
    const auto note = [&](Column::Example& example) {
      if (example.line == 0) example = {.line = line, .text = cells[c].substr(0, 60)};
    };
    table_.values.push_back(cell.value);
    column.has_number = column.has_number || cell.kind == Cell::Kind::number;
    has_decimal_comma_ = has_decimal_comma_ || cell.mark == comma;
    if (cell.kind == Cell::Kind::text) note(column.text);
    if (cell.mark == point) note(column.point);
    if (cell.mark == comma || cell.mark == grouped_comma) note(column.comma);
  }
}

Words InputTable::names() const {
  Words names;
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    if (columns_[c].has_number && !table_.names[c].empty()) names.push_back(table_.names[c]);
  }
  return names;
}

Words InputTable::other_names() const {
  Words names;
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    if (!columns_[c].has_number && !table_.names[c].empty()) names.push_back(table_.names[c]);
  }
  return names;
}

Index InputTable::find(const std::string& name) const {
  const Words& all = table_.names;
  if (name.empty()) return -1;
  if (const auto exact = std::ranges::find(all, name); exact != all.end()) return exact - all.begin();
  const auto folded = [](const std::string& word) { return lowercase(word); };
  return std::ranges::count(all, folded(name), folded) == 1
             ? std::ranges::find(all, folded(name), folded) - all.begin()
             : -1;
}

void InputTable::require_numbers(Index column) const {
  const auto refuse = [&](const Column::Example& example, const char* fault) {
    require(example.line == 0, "{}:{}: '{}' in column '{}' {}", origin_, example.line, example.text,
            table_.names[column], fault);
  };
  const Column& cells = columns_[column];
  refuse(cells.infinite, "is not a finite number");
  refuse(cells.text,
         cells.text.line == lines_.front() && cells.has_number
             ? "is not a finite number; if this row or the one above is a title or units, start it with #"
             : "is not a finite number");
  if (has_decimal_comma_) {
    refuse(cells.point,
           "has a point, but other numbers have a decimal comma; use one mark, and none for thousands");
  } else {
    refuse(
        cells.comma,
        "has a comma that could mark decimals or thousands; use decimal points, and no mark for thousands");
  }
}

Table InputTable::select(const Words& wanted) const {
  std::vector<Index> columns;
  for (const std::string& name : wanted) {
    if (!has(name))
      throw InputError(fmt::format("{} has no column '{}'; {}", origin_, name, suggest(name, names())));
    columns.push_back(find(name));
    require(std::ranges::count(columns, columns.back()) == 1, "{}: the column '{}' is asked for twice",
            origin_, name);
    require_numbers(columns.back());
  }
  Table table = table_.select_columns(columns);
  table.names = wanted;
  return table;
}

}  // namespace brink::io
