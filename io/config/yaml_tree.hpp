#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace brink::io {

inline constexpr std::size_t deepest_nesting = 32;
inline constexpr std::size_t most_values = 2'000'000;

/// A YAML value with its aliases and merges expanded. Scalars stay text: their reader knows the type.
struct YamlNode {
  enum class Kind { null, scalar, list, map };
  static constexpr int overridden = 0;
  static constexpr int from_a_tree = -1;

  Kind kind = Kind::null;
  std::string key;  ///< in the parent, if that is a map
  std::string text;
  std::vector<YamlNode> children;
  int line = overridden;  ///< from 1, or one of the two above

  [[nodiscard]] const YamlNode* find(std::string_view wanted) const;
  YamlNode* find(std::string_view wanted);
};

/// Refuses what yaml-cpp lets through: cyclic aliases, an unclosed quote, a second document,
/// and an expression that a comma has cut in two. Messages begin with the origin and the line. A repeated key
/// stays in the tree, for its JobReader to report.
YamlNode parse_yaml(const std::string& text, const std::string& origin);

}  // namespace brink::io
