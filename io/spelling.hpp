#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace brink::io {

using Words = std::vector<std::string>;

/// How files spell one value of an enumeration.
template <class Enum>
struct Named {
  const char* name;
  Enum value;
};

template <class Names, class Enum>
std::string name_of(const Names& names, Enum value) {
  for (const auto& named : names) {
    if (named.value == value) return named.name;
  }
  return {};
}

template <class Names>
Words words_of(const Names& names) {
  Words words;
  for (const auto& named : names) words.emplace_back(named.name);
  return words;
}

/// The number, if the text is nothing else.
template <class Number>
std::optional<Number> parse_plain(const std::string& text) {
  Number value{};
  const char* const end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  return result.ec == std::errc() && result.ptr == end ? std::optional(value) : std::nullopt;
}

/// Takes spaces and tabs off both ends.
void trim(std::string& text);

std::string lowercase(std::string_view text);

/// A name that repeats an earlier one gets _2, or the next number that is free.
Words made_distinct(Words names);

/// "a, b, c", or "a, b and 7 more".
std::string abridge(const Words& words, std::size_t most);

/// The choice that the fewest edits reach, ignoring case. There must be one.
std::string nearest(std::string_view word, const Words& choices);

/// "did you mean 'order'? (valid: order, precision)", to end a message about a word that is not a choice.
/// It offers no choice that is unlike the word.
std::string suggest(std::string_view word, const Words& choices);

}  // namespace brink::io
