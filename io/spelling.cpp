#include "io/spelling.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <span>
#include <utility>

namespace brink::io {
namespace {

/// Counts insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min(
          {cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost.back().back();
}

std::size_t remoteness(std::string_view word, const std::string& choice) {
  constexpr std::size_t longest = 64;
  const std::string typed = lowercase(word.substr(0, longest));
  const std::string meant = lowercase(choice.substr(0, longest));
  // An abbreviation, such as "noise" for "noise_variance", is nearer than its many edits suggest.
  const bool abbreviates = typed.size() >= 3 && meant.starts_with(typed);
  return std::min(edit_distance(typed, meant), abbreviates ? 1 : std::string::npos);
}

}  // namespace

Words made_distinct(Words names) {
  std::set<std::string> taken(names.begin(), names.end());
  std::set<std::string> seen;
  for (std::string& name : names) {
    if (seen.insert(name).second) continue;
    int number = 2;
    while (!taken.insert(fmt::format("{}_{}", name, number)).second) ++number;
    name = fmt::format("{}_{}", name, number);
  }
  return names;
}

void trim(std::string& text) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  for (std::size_t size = 0; size != text.size();) {
    size = text.size();
    text.erase(text.find_last_not_of(" \t") + 1);
    text.erase(0, text.find_first_not_of(" \t"));
    if (text.ends_with(no_break_space)) text.resize(text.size() - no_break_space.size());
    if (text.starts_with(no_break_space)) text.erase(0, no_break_space.size());
  }
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return lower;
}

std::string nearest(std::string_view word, const Words& choices) {
  return *std::ranges::min_element(choices, {},
                                   [&](const std::string& choice) { return remoteness(word, choice); });
}

std::string abridge(const Words& words, std::size_t most) {
  if (words.size() <= most) return fmt::format("{}", fmt::join(words, ", "));
  return fmt::format("{} and {} more", fmt::join(std::span(words).first(most), ", "), words.size() - most);
}

std::string suggest(std::string_view word, const Words& choices) {
  if (choices.empty()) return "there is none to choose from";
  const std::string valid = abridge(choices, 60);
  if (word.empty()) return "name one of " + valid;
  const std::string guess = nearest(word, choices);
  const bool is_close = remoteness(word, guess) <= std::max<std::size_t>(2, word.size() / 2);
  return fmt::format("{} (valid: {})", is_close ? "did you mean '" + guess + "'?" : "none is like it", valid);
}

}  // namespace brink::io
