#include "io/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "platform/contains.hpp"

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

}  // namespace

std::string lowercase(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return lower;
}

bool names_longitude(const std::string& name) {
  return contains(Words{"lon", "long", "lng", "longitude"}, lowercase(name));
}

bool names_latitude(const std::string& name) {
  return contains(Words{"lat", "latitude"}, lowercase(name));
}

std::string nearest(std::string_view word, const Words& choices) {
  const std::string typed = lowercase(word.substr(0, 64));
  return *std::ranges::min_element(choices, {}, [&](const std::string& choice) {
    // An abbreviation, such as "noise" for "noise_variance", is nearer than its many edits suggest.
    const bool abbreviates = typed.size() >= 3 && lowercase(choice).starts_with(typed);
    return std::min(edit_distance(typed, lowercase(choice)), abbreviates ? 1 : std::string::npos);
  });
}

std::string suggest(std::string_view word, const Words& choices) {
  if (choices.empty()) return "there is none to choose from";
  if (word.empty()) return fmt::format("name one of {}", fmt::join(choices, ", "));
  return fmt::format("did you mean '{}'? (valid: {})", nearest(word, choices), fmt::join(choices, ", "));
}

}  // namespace brink::io
