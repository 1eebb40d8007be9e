#include "io/table/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "platform/contains.hpp"

namespace brink::io {
namespace {

constexpr std::string_view no_break_space = "\xC2\xA0";
constexpr std::string_view minus_sign = "\xE2\x88\x92";

void trim(std::string& text) {
  for (std::size_t size = 0; size != text.size();) {
    size = text.size();
    text.erase(text.find_last_not_of(" \t") + 1);
    text.erase(0, text.find_first_not_of(" \t"));
    if (text.ends_with(no_break_space)) text.resize(text.size() - no_break_space.size());
    if (text.starts_with(no_break_space)) text.erase(0, no_break_space.size());
  }
}

/// A spreadsheet's error values start with # too, and a row that opens with one is data.
bool opens_comment(std::string_view line) {
  constexpr std::array errors{"#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
  return line.starts_with('#') &&
         std::ranges::none_of(errors, [&](const char* error) { return line.starts_with(error); });
}

/// One to three digits, not starting with 0, then the mark and exactly three more.
bool could_be_thousands(std::string_view number, std::size_t mark) {
  const std::size_t first = number.starts_with('-') ? 1 : 0;
  return mark > first && mark <= first + 3 && number[first] != '0' && number.size() == mark + 4 &&
         number.find_first_not_of("0123456789", mark + 1) == std::string_view::npos;
}

bool names_a_missing_value(std::string_view text) {
  constexpr std::array<std::string_view, 8> names{"", "na", "n/a", "#n/a", "<na>", "null", "none", "missing"};
  return text.size() < 8 && contains(names, lowercase(text));
}

}  // namespace

bool RecordReader::ends_cell(char c) const {
  return c == '\n' || c == separator_ || (separator_ == blanks && c == '\t');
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
    if (rest_.starts_with('"') && !record.is_comment) read_quoted(record);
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
    record.is_comment = opens_comment(rest_);
    if (record.is_comment) {
      rest_.remove_prefix(1);
      skip_padding();
    }
    read_cells(record);
    if (std::ranges::any_of(record.cells, [](const std::string& cell) { return !cell.empty(); })) return true;
  }
  return false;
}

Cell Cell::of(std::string_view text) {
  if (text.size() > 400) return {.value = NAN};
  std::string number(text);
  if (number.starts_with(minus_sign)) number.replace(0, minus_sign.size(), "-");
  if (number.starts_with('+') && !number.starts_with("+-")) number.erase(0, 1);
  Cell cell;
  if (const std::size_t mark = number.find_first_of(".,"); mark != std::string::npos) {
    const Mark comma = could_be_thousands(number, mark) ? Mark::grouped_comma : Mark::comma;
    cell.mark = number[mark] == '.' ? Mark::point : comma;
    number[mark] = '.';
  }
  std::ranges::replace_if(number, [](char c) { return c == 'D' || c == 'd'; }, 'e');  // Fortran's exponent

  const char* const end = number.data() + number.size();
  const auto result = std::from_chars(number.data(), end, cell.value);
  const bool is_whole = result.ec == std::errc() && result.ptr == end;
  if (is_whole ? std::isnan(cell.value) : names_a_missing_value(text))
    return {.kind = Kind::missing, .value = NAN};
  if (!is_whole || std::isinf(cell.value)) return {.value = NAN};
  cell.kind = Kind::number;
  return cell;
}

}  // namespace brink::io
