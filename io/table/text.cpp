#include "io/table/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "platform/contains.hpp"

namespace brink::io {
namespace {

/// A spreadsheet's error values start with # too, and a row that opens with one is data.
bool opens_comment(std::string_view line) {
  constexpr std::array errors{"#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
  return line.starts_with('#') &&
         std::ranges::none_of(errors, [&](const char* error) { return line.starts_with(error); });
}

}  // namespace

Record Record::as_row() const {
  Record row = *this;
  row.is_comment = row.is_numbered = false;
  row.cells[0].insert(0, "#");
  row.values[0] = Cell::of(row.cells[0]);
  return row;
}

RecordReader::RecordReader(std::string_view text, char separator, const TableFormat& format, Index first_line)
    : rest_(text), separator_(separator), format_(&format), line_(first_line) {
  for (const std::string& code : format.missing) missing_numbers_.push_back(Cell::of(code).value);
}

Cell RecordReader::value_of(const std::string& text) const {
  const Cell cell = format_->decimal ? Cell::of(text, *format_->decimal) : Cell::of(text);
  const bool is_code = contains(format_->missing, text) || contains(missing_numbers_, cell.value);
  return is_code ? Cell{.kind = Cell::Kind::missing, .value = NAN} : cell;
}

bool RecordReader::ends_cell(char c) const {
  return c == '\n' || c == separator_ || (separator_ == blanks && c == '\t');
}

bool RecordReader::is_at_whole_number() const {
  const std::size_t digits = rest_.find_first_not_of("0123456789");
  return digits > 0 && digits < rest_.size() && ends_cell(rest_[digits]);
}

void RecordReader::skip_padding() {
  rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(separator_ == '\t' ? " " : " \t")));
}

void RecordReader::read_quoted(Record& record) {
  std::string& cell = record.cells.back();
  do {
    const std::size_t end = rest_.find('"', 1);
    record.is_unclosed = end == std::string_view::npos;
    cell += rest_.substr(1, end - 1);
    rest_.remove_prefix(record.is_unclosed ? rest_.size() : end + 1);
    if (rest_.starts_with('"')) cell += '"';
  } while (rest_.starts_with('"'));
  line_ += std::ranges::count(cell, '\n');
}

void RecordReader::read_cells(Record& record) {
  record.starts_quoted = rest_.starts_with('"');
  for (char end = 0; end != '\n';) {
    std::string& cell = record.cells.emplace_back();
    if (rest_.starts_with('"') && (!record.is_comment || record.is_numbered)) read_quoted(record);
    const std::size_t length =
        std::ranges::find_if(rest_, [&](char c) { return ends_cell(c); }) - rest_.begin();
    cell += rest_.substr(0, length);
    trim(cell);
    end = length < rest_.size() ? rest_[length] : '\n';
    rest_.remove_prefix(std::min(length + 1, rest_.size()));
    skip_padding();
  }
  if (separator_ == blanks && record.cells.back().empty()) record.cells.pop_back();
  ++line_;
}

bool RecordReader::next(Record& record) {
  record.follows_gap = record.is_unclosed = false;
  for (skip_padding(); !rest_.empty(); record.follows_gap = true) {
    record.cells.clear();
    record.line = line_;
    record.is_comment = format_->comments.value_or(true) && opens_comment(rest_);
    if (record.is_comment) rest_.remove_prefix(1);
    record.is_numbered = record.is_comment && !format_->comments.has_value() && is_at_whole_number();
    skip_padding();
    read_cells(record);
    if (std::ranges::all_of(record.cells, &std::string::empty)) continue;
    record.values.clear();
    for (const std::string& cell : record.cells) record.values.push_back(value_of(cell));
    return true;
  }
  return false;
}

}  // namespace brink::io
