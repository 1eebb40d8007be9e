#include "io/coordinate_names.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "io/spelling.hpp"
#include "platform/contains.hpp"

namespace brink::io {
namespace {

/// In lower case, cut at punctuation and where a capital follows a small letter, and up to any bracket.
Words parts_of_name(std::string_view name) {
  Words parts(1);
  unsigned char before = 0;
  for (const unsigned char c : name.substr(0, name.find_first_of("([{"))) {
    if (std::isalnum(c) == 0 || (std::isupper(c) != 0 && std::islower(before) != 0)) parts.emplace_back();
    if (std::isalnum(c) != 0) parts.back() += static_cast<char>(std::tolower(c));
    before = c;
  }
  std::erase(parts, "");
  return parts;
}

bool is_affix(std::string_view part) {
  constexpr auto affixes = std::to_array<std::string_view>(
      {"m",          "km",     "cm",       "mm",     "ft",       "meters",   "metres", "dd",
       "deg",        "degree", "degrees",  "dec",    "decimal",  "n",        "e",      "coord",
       "coordinate", "pos",    "position", "loc",    "location", "utm",      "gps",    "wgs84",
       "point",      "site",   "station",  "centre", "center",   "centroid", "va"});
  return contains(affixes, part);
}

template <class Names>
Direction direction_among(const Names& names, std::string_view part) {
  const auto found =
      std::ranges::find(names, part, [](const auto& named) { return std::string_view(named.name); });
  return found != names.end() ? found->value : Direction::unknown;
}

}  // namespace

Direction direction_of(std::string_view name) {
  using enum Direction;
  constexpr auto plain = std::to_array<Named<Direction>>(
      {{"longitude", longitude}, {"latitude", latitude}, {"easting", x}, {"northing", y}});
  // These mean a place only if nothing else stands beside them: lat_accel and x_velocity do not.
  constexpr auto terse = std::to_array<Named<Direction>>({{"lon", longitude},
                                                          {"long", longitude},
                                                          {"lng", longitude},
                                                          {"lat", latitude},
                                                          {"x", x},
                                                          {"y", y},
                                                          {"z", z},
                                                          {"east", x},
                                                          {"north", y}});
  Words parts = parts_of_name(name);
  for (const std::string& part : parts) {
    if (const Direction direction = direction_among(plain, part); direction != unknown) return direction;
  }
  std::erase_if(parts, is_affix);
  if (parts.size() == 2 && (parts[1] == "east" || parts[1] == "north"))
    parts.pop_back();  // lat_degrees_north
  if (parts.size() != 1) return unknown;
  const std::string_view part = parts.front();
  return direction_among(terse, part.size() > 3 && is_affix(part.substr(1)) ? part.substr(0, 1) : part);
}

bool are_north_and_east(std::string_view first, std::string_view second) {
  const std::string a = lowercase(first);
  const std::string b = lowercase(second);
  for (const auto& [north, east] : {std::pair("lat", "lon"), {"lat", "lng"}, {"north", "east"}}) {
    if (a.find(north) != std::string::npos && a.find(north) == b.find(east)) return true;
  }
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  if (a.size() != b.size() || in_a == a.end() || !std::equal(in_a + 1, a.end(), in_b + 1)) return false;
  return (*in_a == 'y' && *in_b == 'x') || (*in_a == 'n' && *in_b == 'e');
}

int usual_axis(Direction direction) {
  switch (direction) {
    case Direction::longitude:
    case Direction::x: return 0;
    case Direction::latitude:
    case Direction::y: return 1;
    case Direction::z: return 2;
    default: return -1;
  }
}

}  // namespace brink::io
