#include "io/table/cell.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include "io/spelling.hpp"
#include "platform/contains.hpp"

namespace brink::io {
namespace {

constexpr std::string_view minus_sign = "\xE2\x88\x92";
constexpr std::size_t longest_number = 400;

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

/// The text less any marks that group its whole part's digits in threes.
std::string ungrouped(std::string_view text, char decimal) {
  // The last three are the no-break space, its narrow form and the typographer's apostrophe.
  const auto marks = std::to_array<std::string_view>(
      {decimal == '.' ? "," : ".", " ", "'", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x99"});
  const auto digits_from = [&](std::size_t first) {
    return std::min(text.find_first_not_of("0123456789", first), text.size()) - first;
  };
  std::size_t end = text.find_first_of("0123456789");
  if (end == std::string_view::npos || text[end] == '0' || digits_from(end) > 3) return std::string(text);
  if (text.substr(0, end).find(decimal) != std::string_view::npos) return std::string(text);
  end += digits_from(end);
  std::string plain(text.substr(0, end));
  for (const std::string_view mark : marks) {
    for (; text.substr(end).starts_with(mark) && digits_from(end + mark.size()) == 3; end += mark.size() + 3)
      plain += text.substr(end + mark.size(), 3);
  }
  return plain.append(text.substr(end));
}

}  // namespace

Cell Cell::of(std::string_view text) {
  if (text.size() > longest_number) return {.value = NAN};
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

Cell Cell::of(std::string_view text, char decimal) {
  const std::string plain = ungrouped(text, decimal);
  if (plain.find(decimal == '.' ? ',' : '.') != std::string::npos) return {.value = NAN};
  Cell cell = of(plain);
  cell.mark = Mark::none;  // it is in no doubt
  return cell;
}

bool groups_thousands(std::string_view text) {
  return std::ranges::any_of(std::array{'.', ','}, [&](char decimal) {
    return ungrouped(text, decimal) != text && Cell::of(text, decimal).kind == Cell::Kind::number;
  });
}

bool is_formatted_number(std::string_view text) {
  if (text.size() > longest_number) return false;
  for (const std::string_view sign : {"%", "$", "€", "£", "¥", "°"}) {
    if (text.starts_with(sign)) text.remove_prefix(sign.size());
    if (text.ends_with(sign)) text.remove_suffix(sign.size());
  }
  if (text.starts_with(' ')) text.remove_prefix(1);
  if (text.ends_with(' ')) text.remove_suffix(1);
  return Cell::of(text).kind == Cell::Kind::number || groups_thousands(text);
}

}  // namespace brink::io
